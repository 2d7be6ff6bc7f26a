import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, expect, it, vi } from 'vitest';
import { defaultBundles } from '../../infra/bundles.ts';
import { functionSettings } from '../../lambdas/shared/runtime/settings.ts';
import { buildLambdas } from '../../scripts/tools/build/lambdas.ts';
import { temporaryFolder } from '../infra/temporary-folder.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const out = temporaryFolder();
// As in this package, and with no node_modules within reach, as on Lambda.
writeFileSync(join(out, 'package.json'), '{ "type": "module" }');
await buildLambdas(out);

afterEach(() => vi.unstubAllEnvs());

const specialValues = { SIGN_UP_POLICY: 'open', PROVIDER_DOMAINS: '{}' };

it.each(Object.keys(functionSettings))('bundles %s so that it loads alone', (name) => {
  for (const variable of Object.keys(functionSettings[name].shape)) {
    const usual = /_(URL|ENDPOINT)$/.test(variable) ? 'http://127.0.0.1:1' : '1';
    vi.stubEnv(variable, specialValues[variable] ?? usual);
  }
  const file = join(out, name, 'index.js');
  expect(createRequire(file)(file).handler).toBeTypeOf('function');

  const code = readFileSync(file, 'utf8');
  expect(code.includes(root)).toBe(false);
  expect(code.includes('Local-only-1234')).toBe(false);
});

it("looks for bundles in the package's dist/lambdas by default", () => {
  expect(defaultBundles()).toBe(join(root, 'dist', 'lambdas'));
});
