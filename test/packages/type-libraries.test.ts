import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

function typesSeenBy(project) {
  const flags = ['--project', project, '--listFilesOnly'];
  const files = execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags]).toString();
  return { dom: files.includes('/lib.dom.d.ts'), node: files.includes('/@types/node/') };
}

// One reference in a library's own types would be enough to bring either back.
test("only the console's page sees the DOM, and it does not see Node", () => {
  expect(typesSeenBy('.')).toEqual({ dom: false, node: true });
  expect(typesSeenBy('lambdas/console/web')).toEqual({ dom: true, node: false });
});
