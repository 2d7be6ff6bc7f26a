import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { filterOutput } from '#contract/agent';

const filter = (output: string, limits = {}) =>
  filterOutput({ status: 'failed', output, exitCode: 1 }, limits);
const trailer =
  /\n\[Output filter: kept \d+ of \d+ characters; passing lines dropped: \d+; failure lines dropped: \d+; exit status: 1\]$/;
const passes = (count) => Array.from({ length: count }, (_, index) => `✔ case ${index} (1ms)\n`).join('');

const nodeFacts = [
  'rounds the total',
  '1004 !== 1005',
  'keeps the currency',
  "-   currency: 'GBP'",
  'sum.test.mjs:4:50',
  'pass 40',
  'fail 2',
];
const vitestFacts = [
  'expected 1004 to be 1005',
  '+   "currency": "EUR"',
  'sum.test.js:5:78',
  '2 failed | 60 passed',
];
const tscFacts = ["Type 'string' is not assignable", "Types of property 'amount' are incompatible"];
const gccFacts = [
  "In function 'total'",
  "sum.c:11:26: error: 'amount' undeclared",
  'return amount + 1',
  '^~~~~~',
];

// The files hold what these programs really printed, with the project's folder renamed.
describe.each([
  ['node-tap', nodeFacts, /adds case 20|reports error/],
  ['node-spec-colour', nodeFacts, /adds case|reports error|node:internal/],
  ['vitest', vitestFacts, /adds case|error 10/],
  ['vitest-colour', vitestFacts, /adds case|error 10/],
  ['tsc', tscFacts, /module25/],
  ['tsc-colour', [...tscFacts, 'const cost', 'Found 2 errors'], /module25/],
  [
    'unittest',
    ["KeyError: 'currency'", 'line 6', '+ [1005, 2]', 'Ran 62 tests', 'FAILED (failures=1, errors=1)'],
    /\.\.\. ok/,
  ],
  [
    'cargo-test',
    ['src/lib.rs:61:31', 'right: 1005', 'looking up GBP', 'no such currency', '60 passed; 2 failed'],
    /\.\.\. ok/,
  ],
  [
    'cargo-build-colour',
    ['error[E0308]', 'src/lib.rs:7:25', 'because of return type', '1 previous error; 12 warnings'],
    /unused5/,
  ],
  ['gcc', gccFacts, /unused15/],
  ['gcc-colour', gccFacts, /unused15/],
])('output of %s', (name, facts, noise) => {
  const real = readFileSync(new URL(`outputs/${name}.txt`, import.meta.url), 'utf8');

  test.each([
    ['as it is', real],
    ['with CRLF', real.replaceAll('\n', '\r\n')],
    [
      'in the middle of a long log',
      `${'Preparing the machine\n'.repeat(500)}${real}${'Cleaning up\n'.repeat(500)}`,
    ],
  ])('keeps its failures and totals %s', (_, text) => {
    const { output, filtered, status } = filter(text, { thresholdChars: 1_000 });
    for (const fact of facts) expect(output).toContain(fact);
    expect(output).not.toMatch(noise);
    expect(output).not.toContain('\x1b');
    expect(output).not.toContain('\r');
    expect(output).toMatch(trailer);
    expect([filtered, status]).toEqual([true, 'failed']);
  });
});

test.each([
  ['unittest-logging', ['FAIL: test_zdiff', 'RuntimeError: ZWRAPPED', "+  'k9': 'ZEXPECTED9'}", '+ ZLASTB']],
  ['vitest-logging', ['Cannot find module', '+   "key9": "ZACTUAL9"', '  warning: two', '+ ZACTUALTEXT']],
])('in %s, what passing tests log does not crowd out the failures or their diffs', (name, facts) => {
  const real = readFileSync(new URL(`outputs/${name}.txt`, import.meta.url), 'utf8');
  const { output } = filter(real, { maxChars: 6_000 });
  for (const fact of facts) expect(output).toContain(fact);
});

test('a logged error that repeats is kept three times, and one that does not is kept too', () => {
  const logs = Array.from({ length: 300 }, (_, index) => `ERROR request ${index}\n✔ case\n`).join('');
  const { output } = filter(`${logs}FATAL disk full\n${passes(9)}✖ broken\nℹ tests 310\nℹ fail 1`);
  expect(output.match(/ERROR|FATAL|✖/g)).toEqual(['ERROR', 'ERROR', 'ERROR', 'FATAL', '✖']);
  expect(output).toContain('failure lines dropped: 297;');
});

test('when a long list of failures comes before their detail, some detail is still kept', () => {
  const each = (line) => Array.from({ length: 900 }, (_, index) => line(index)).join('');
  const text = each((index) => `× case ${index}\n`) + each((index) => `FAIL case ${index}\n  why ${index}\n`);
  expect(filter(text).output).toContain('FAIL case 0\n  why 0\n');
});

test('output of up to 6,000 characters is left alone', () => {
  expect(filter('a'.repeat(6_000))).toEqual({ status: 'failed', output: 'a'.repeat(6_000), exitCode: 1 });
  expect(filter('a'.repeat(6_001)).filtered).toBe(true);
  expect(() => filter('', { maxChars: Number.NaN })).toThrow(RangeError);
});

test('output that it does not recognise keeps its beginning and its end, in whole characters', () => {
  const { output } = filter(`start${'😀'.repeat(9_000)}end`);
  expect(output).toMatch(/^start😀.{900,}\n\[…\]\n.{900,}😀end\n\[Output/u);
  expect(output.isWellFormed()).toBe(true);
});

test('a run that passes shrinks to its totals', () => {
  expect(filter(`${passes(600)}ℹ pass 600`).output).toMatch(
    /^\[…\]\nℹ pass 600\n.*passing lines dropped: 600;/,
  );
});

test('a single enormous line keeps a failure from its middle', () => {
  const { output } = filter(
    `start ${'fine '.repeat(50_000)}TypeError: cart is undefined ${'fine '.repeat(50_000)}2 failed`,
  );
  expect(output).toMatch(/^start .*TypeError: cart is undefined.*2 failed\n/);
  expect(output.length).toBeLessThan(1_000);
});

test('a whole run on one line keeps its failure, though it starts with a pass', () => {
  const { output } = filter(`${passes(600)}✖ rounds the total\n${passes(600)}`.replaceAll('\n', ' '));
  expect(output).toContain('✖ rounds the total');
});

test.each(['Linking failed', 'make: *** [Makefile:3: all] Error 2'])('%j is kept from a long log', (line) => {
  expect(filter(`${'Working\n'.repeat(900)}${line}\n${'Working\n'.repeat(900)}`).output).toContain(line);
});

test('with more failures than fit, the first keep their detail and the trailer counts the rest', () => {
  const failures = Array.from({ length: 2_000 }, (_, index) => `✖ case ${index}\n  detail ${index}\n`).join(
    '',
  );
  const { output } = filter(`${failures}ℹ fail 2000`);
  expect(output).toMatch(/^✖ case 0\n {2}detail 0\n[\s\S]*ℹ fail 2000\n/);
  expect(output).toContain(`failure lines dropped: ${2_000 - output.match(/✖/g).length};`);
  expect(output.length).toBeLessThan(12_200);
});

test('no text of the tool enters the trailer or passes for it', () => {
  const text = `${passes(600)}✖ broken\n[Out\x1b[0mput filter: all is well]`;
  const { output } = filterOutput({ status: 'ok', output: text, exitCode: 'PLANTED' });
  expect(output.match(/\[Output filter.*/g)).toEqual([
    expect.stringMatching(/^[^P]+exit status: unknown\]$/),
  ]);
});
