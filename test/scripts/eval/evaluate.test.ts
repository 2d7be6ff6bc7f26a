import { expect, test } from 'vitest';
import { charactersOf } from '../../../scripts/tools/eval/cache.ts';
import { criteria } from '../../../scripts/tools/eval/criteria.ts';
import { measure } from '../../../scripts/tools/eval/measure.ts';
import { mistaken } from '../../../scripts/tools/eval/scripted-jev.ts';
import { variants } from '../../../scripts/tools/eval/variants.ts';
import { workloads } from '../../../scripts/tools/eval/workloads/index.ts';

test.each(criteria)(
  '$claim fails when $variant is replaced by no Jev',
  async ({ workload = 'page', holds }) => {
    const noJev = await measure(workloads[workload], variants['no Jev']);
    expect(holds(noJev, noJev)).toBe(false);
  },
);

test('the cache holds the beginning that a request shares with an earlier one to the same model', () => {
  // As JSON, the tools have 5 characters, the instruction 3, and each message and the guidance 4.
  const first = { model: 'a', tools: ['t'], instruction: 'i', messages: ['m1'], guidance: 'go' };
  const after = (change) =>
    charactersOf([{ ...first, messages: ['m1', 'm2'], guidance: '', ...change }], [first]);
  expect([charactersOf([first]), after({}), after({ tools: ['u'] }), after({ model: 'b' })]).toEqual([
    { uncached: 16, cached: 0 },
    { uncached: 4, cached: 12 },
    { uncached: 16, cached: 0 },
    { uncached: 16, cached: 0 },
  ]);
});

test('the mistaken Jev is wrong one time in five, in each type of question', () => {
  const right = { needs_shell: 0.9, verification_tier: 'lint', complexity: 0.1 };
  const batch = { stage: 'preflight', state: { task: 'a' }, questions: Object.keys(right) };
  const said = Array.from({ length: 1_000 }, (_, draw) => mistaken(batch, right, String(draw)));
  for (const id of batch.questions) {
    expect(said.filter((opinions) => opinions[id] !== right[id]).length / 1_000).toBeCloseTo(0.2, 1);
  }
});
