import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CfnTopic } from 'aws-cdk-lib/aws-sns';
import { CfnResource, Stack } from 'aws-cdk-lib/core';
import { expect, it, vi } from 'vitest';
import { checkedApp } from '../../infra/app.ts';
import { HostedJev } from '../../infra/index.ts';
import { fullSettings, standInBundles } from '../infra/synthesise.ts';
import { temporaryFolder } from '../infra/temporary-folder.ts';

// The validators need some seconds of CPU, which a loaded machine stretches many times over.
vi.setConfig({ testTimeout: 180_000 });

const folder = temporaryFolder();

const findings = (outdir) =>
  JSON.parse(readFileSync(join(outdir, 'validation-report.json'), 'utf8')).pluginReports.flatMap((report) =>
    report.violations.map((violation) => `${report.pluginName}: ${violation.ruleName}`),
  );

it('passes cdk-nag and template validation, by default and with every setting', () => {
  const app = checkedApp(join(folder, 'good'));
  const bundles = standInBundles(join(folder, 'bundles'));
  new HostedJev(app, 'Default', { bundles });
  new HostedJev(app, 'Full', { bundles, settings: fullSettings });
  const { stacks, directory } = app.synth();
  expect(findings(directory)).toEqual([]);
  expect(stacks.flatMap((stack) => stack.messages)).toEqual([]);
});

it.each([
  [
    'CloudFormation Validate',
    (stack) => new CfnResource(stack, 'Bad', { type: 'AWS::Logs::LogGroup', properties: { Unheard: 1 } }),
  ],
  ['AwsSolutions', (stack) => new CfnTopic(stack, 'WithoutTls')],
])('fails the synth on a finding of %s', (plugin, addFault) => {
  const app = checkedApp(join(folder, plugin));
  addFault(new Stack(app, 'Bad'));
  expect(() => app.synth()).toThrow(`(${plugin})`);
});
