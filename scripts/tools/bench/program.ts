import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Usage } from './programs/serve.ts';

const names = ['upstream', 'bare-proxy', 'lambda-host'] as const;

/**
 * Our function and the bare proxy both run with these. V8 would otherwise size its heap for the whole machine. It
 * would also shrink the heap of a process that waits some seconds for its turn, and its next round would cost more.
 */
export const heapFlags = ['--max-old-space-size=256', '--max-semi-space-size=8', '--no-memory-reducer'];

/** A server in a process of its own. */
export interface Program {
  url: string;
  usage(): Promise<Usage>;
  stop(): Promise<void>;
}

/** Compiles the programs into `folder`, so that no start pays for TypeScript. */
export async function buildPrograms(folder: string): Promise<void> {
  await build({
    entryPoints: [...names, 'one-request'].map((name) =>
      fileURLToPath(new URL(`programs/${name}.ts`, import.meta.url)),
    ),
    outdir: folder,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
  });
}

/** Starts a program with exactly this environment, and waits until it listens. */
export async function startProgram(
  folder: string,
  name: (typeof names)[number],
  env: Record<string, string>,
  nodeFlags: readonly string[] = [],
): Promise<Program> {
  const child = fork(join(folder, `${name}.cjs`), {
    env,
    execArgv: [...heapFlags, ...nodeFlags],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  child.stdout?.resume();
  const exited = once(child, 'exit');
  const failed = exited.then(() => Promise.reject(new Error(`The ${name} ended before it listened.`)));
  const [{ port }] = await Promise.race([once(child, 'message'), failed]);
  return {
    url: `http://127.0.0.1:${port}`,
    async usage(): Promise<Usage> {
      child.send('usage');
      return (await once(child, 'message'))[0];
    },
    async stop(): Promise<void> {
      if (child.connected) child.disconnect();
      await Promise.race([exited, failed.catch(() => {})]);
    },
  };
}
