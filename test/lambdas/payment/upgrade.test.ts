import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createClient } from '#contract';
import { createMemberManager, formatEvent } from '#contract/agent';
import { parseSettings } from '../../../infra/settings.ts';
import { startTestStack } from '../../support/stack.ts';

const links = { upgrade: 'https://shop.example.test/plans?from=cli', support: 'mailto:help@example.test' };
const body = { stage: 'preflight', state: { task: 'Fix a typo' }, questions: ['complexity'] };
let stack;

beforeAll(async () => {
  const settings = { name: 'Acme Code', links, limits: { free: 2, paid: 3 } };
  stack = await startTestStack({ now: '2031-03-04T12:00:00Z', settings });
});
afterAll(() => stack.close());

async function refusalOf(client) {
  for (let sent = 0; sent < 5; sent++) {
    const error = await client.decide({ body }).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error) return error;
  }
}

const newClient = async (options) => stack.client((await stack.addMember(options)).token);

it('names the service, who may sign up and its links', async () => {
  expect((await stack.client().getConfig()).service).toEqual({ name: 'Acme Code', signUp: 'open', links });
});

it('tells a free member where to upgrade, in the account and in the refusal', async () => {
  const client = await newClient();
  expect(await client.getAccount()).toMatchObject({ upgradeUrl: links.upgrade, paidLimit: 3 });
  expect(await refusalOf(client)).toMatchObject({
    code: 'quota_exhausted',
    upgradeUrl: links.upgrade,
    message: expect.stringContaining(links.upgrade),
    retryAfterSeconds: expect.any(Number),
  });
});

it('offers nothing to a paid member', async () => {
  const client = await newClient({ tier: 'paid' });
  expect(await client.getAccount()).not.toHaveProperty('upgradeUrl');
  expect(await refusalOf(client)).toMatchObject({ code: 'quota_exhausted', upgradeUrl: undefined });
});

it("offers the link at the owner's limit, and not at an API key's own", async () => {
  const owner = await newClient();
  const keyed = async (request) =>
    createClient({ url: stack.url, apiKey: (await owner.createKey({ body: request })).key });
  expect((await refusalOf(await keyed({ name: 'small', dailyLimit: 1 }))).upgradeUrl).toBeUndefined();
  expect((await refusalOf(await keyed({ name: 'any' }))).upgradeUrl).toBe(links.upgrade);
});

it('does not advise paying where an own limit would stay', async () => {
  const [admin, member] = [await newClient({ admin: true }), await stack.addMember()];
  await admin.updateMember({ params: { member: member.id }, body: { dailyLimit: 1 } });
  const client = stack.client(member.token);
  expect((await client.getAccount()).paidLimit).toBe(1);
  const { message, upgradeUrl, paidLimit } = await refusalOf(client);
  expect([message, upgradeUrl, paidLimit]).toEqual([
    expect.stringMatching(/ask an admin for a higher limit\.$/),
    links.upgrade,
    1,
  ]);
  const { outcome } = await createMemberManager({ client, settings: { enabled: true } }).start({
    task: 'Fix a typo',
  });
  expect([outcome.reason, outcome.upgradeUrl]).toEqual(['quota_exhausted', undefined]);
});

it("reaches the kit's events and outcomes, near the limit and at it", async () => {
  const events = [];
  const manager = createMemberManager({
    client: await newClient(),
    settings: { enabled: true },
    onEvent: (event) => events.push(event),
  });
  const tools = [
    { name: 'bash', description: 'Runs a command', family: 'shell', parameters: {}, readOnly: false },
  ];
  const start = async () => (await manager.start({ task: 'Fix a typo', tools })).outcome.upgradeUrl;
  expect([await start(), await start(), await start()]).toEqual([undefined, links.upgrade, links.upgrade]);
  const offers = events.filter((event) => event.upgradeUrl);
  expect(offers).toMatchObject([
    { type: 'decision.completed', upgradeUrl: links.upgrade },
    { type: 'decision.fallback', upgradeUrl: links.upgrade },
  ]);
  expect(offers.map(formatEvent)).toEqual([
    expect.stringContaining(`ms. Today's quota is running out. Upgrade at ${links.upgrade}`),
    expect.stringContaining(`). Upgrade at ${links.upgrade}`),
  ]);
});

describe('a decision', () => {
  let roomy;
  beforeAll(async () => {
    roomy = await startTestStack({
      now: '2031-03-04T12:00:00Z',
      settings: { links, limits: { free: 5, paid: 6 } },
    });
  });
  afterAll(() => roomy.close());

  it.each([
    ["has the link from 80% of a free member's limit", {}, [4, 5]],
    ['has no link for a paid member', { tier: 'paid' }, []],
    ['has no link where an own limit would stay', { dailyLimit: 5 }, []],
  ])('%s', async (_, change, offeredAt) => {
    const [admin, member] = [await roomy.addMember({ admin: true }), await roomy.addMember()];
    await roomy
      .client(admin.token)
      .updateMember({ params: { member: member.id }, body: { tier: 'free', ...change } });
    const decisions = [];
    while (decisions.length < 5) decisions.push(await roomy.client(member.token).decide({ body }));
    expect(decisions.filter((decision) => 'upgradeUrl' in decision)).toMatchObject(
      offeredAt.map((used) => ({ quota: { used }, upgradeUrl: links.upgrade })),
    );
  });
});

describe('the settings', () => {
  it.each([
    [{ name: 'Acme {####}' }, 'name'],
    [{ name: '<b>Acme' }, 'name'],
    [{ name: ' ' }, 'name'],
    [{ links: { upgrade: 'javascript:alert(1)' } }, 'links.upgrade'],
    [{ links: { billing: 'https://user:secret@example.test' } }, 'links.billing'],
    [{ links: { support: 'https://example.test/a b' } }, 'links.support'],
    [{ stripe: { prices: ['prod_1'] } }, 'stripe.prices[0]'],
    [{ stripe: { prices: ['price_1'] }, links }, 'links.billing'],
  ])('refuse %j', (settings, field) => {
    expect(() => parseSettings(settings)).toThrow(`${field} must`);
  });
});
