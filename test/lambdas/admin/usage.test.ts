import { describe, expect, it } from 'vitest';
import { allItems } from '#contract';
import { shardKey } from '../../../lambdas/shared/table/keys.ts';
import { startAdminStack, today } from './setup.ts';

const { stack, boss, admin, change, decide, put, seed } = await startAdminStack();
const client = stack.client(boss.token);
const top = (day: string, limit?: number, cursor?: string) =>
  client.listTopMembers({ params: { day }, query: { limit, cursor } });

describe("today's use", () => {
  it('is split by the tier charged, while members show the tier and the limit now in force', async () => {
    const [light, heavy] = [await stack.addMember(), await stack.addMember()];
    for (const member of [light, heavy, heavy]) await decide(member);
    await change(heavy.id, { tier: 'paid' });
    await decide(heavy);
    await change(heavy.id, { tier: 'free' });
    await change(light.id, { dailyLimit: 9 });

    const estimatedCost = expect.any(Number);
    expect((await client.getServiceUsage()).items).toEqual([
      { day: today, used: 4, free: 3, paid: 1, estimatedCost },
    ]);
    expect(await top(today)).toEqual({
      items: [
        { id: heavy.id, email: heavy.email, tier: 'free', used: 3, limit: 100, estimatedCost },
        { id: light.id, email: light.email, tier: 'free', used: 1, limit: 9, estimatedCost },
      ],
    });
  });
});

describe("the service's use", () => {
  it('covers 92 days, oldest first, with days of no use', async () => {
    await put({ ...shardKey('2030-10-02', 0), used: 2, free: 2 });
    await put({ ...shardKey('2030-10-02', 15), used: 5, paid: 5 });
    const { items } = await client.getServiceUsage({ query: { from: '2030-10-01', to: '2030-12-31' } });
    expect(items).toHaveLength(92);
    expect(items.slice(0, 2)).toEqual([
      { day: '2030-10-01', used: 0, free: 0, paid: 0, estimatedCost: 0 },
      { day: '2030-10-02', used: 7, free: 2, paid: 5 },
    ]);
  });

  it.each(['from=2030-09-30&to=2030-12-31', 'from=2031-03-16', 'from=2031-02-30'])(
    'refuses ?%s',
    async (query) => {
      expect((await admin('GET', `/usage?${query}`)).body.errors).toMatchObject([{ path: 'from' }]);
    },
  );
});

describe("a day's heaviest members", () => {
  it('show the tier and the limit of a past day as they were', async () => {
    const member = await stack.addMember();
    await seed('2031-03-01', [{ id: member.id, used: 4 }]);
    await change(member.id, { tier: 'paid', dailyLimit: 7 });
    const row = { id: member.id, email: member.email, tier: 'free', used: 4, limit: 100 };
    expect((await top('2031-03-01')).items).toEqual([row]);
  });

  it('page through ties, leave out the fully refunded, and repeat nobody when a newcomer leads', async () => {
    const day = '2031-03-02';
    await seed(
      day,
      Object.entries({ d: 2, a: 2, c: 2, b: 9, e: 0 }).map(([id, used]) => ({ id, used })),
    );
    const rows = await allItems(async (cursor) => {
      if (cursor) await seed(day, [{ id: 'newcomer', used: 50 }]);
      return top(day, 2, cursor);
    });
    expect(rows.map(({ id }) => id)).toEqual(['b', 'a', 'c', 'd']);
  });
});
