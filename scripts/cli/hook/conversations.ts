// The last few prompts of each conversation, which tell Jev what "yes, do it" refers to.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { decisionLimits } from '#contract';
import { outgoingOf, redact } from '#contract/internal';
import { configFolder } from '#contract/node';
import { nameFor } from '../digest.ts';
import type { Agent } from './agents.ts';

const keptForMs = 24 * 60 * 60 * 1_000;
/** More than an earlier message may hold, since a call is judged against the newest prompt. */
const keptBytes = 4_096;

const promptSchema = z.object({ at: z.number(), text: z.string() });
const fileSchema = z.object({ version: z.literal(1), prompts: z.array(promptSchema) });

/** A prompt as it is kept: redacted, cut, and with its time. */
export type KeptPrompt = z.output<typeof promptSchema>;

function folder(): string {
  return join(configFolder(), 'conversations');
}

/** Where a conversation is kept. The sign-in is part of the name, so no other account or service is sent it. */
export function conversationPath(agent: Agent, signIn: string, conversation: string): string {
  return join(folder(), `${agent.name}-${nameFor(signIn, conversation)}.json`);
}

/** The prompts that have not expired, oldest first. A file that is missing or damaged has none. */
export function readPrompts(path: string): KeptPrompt[] {
  try {
    const { prompts } = fileSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
    return prompts.filter(({ at }) => Date.now() - at < keptForMs);
  } catch {
    return [];
  }
}

/** Adds a prompt to those before it. */
export function keepPrompt(path: string, before: KeptPrompt[], prompt: string): void {
  const text = outgoingOf(redact)(prompt, keptBytes);
  const prompts = [...before, { at: Date.now(), text }].slice(-decisionLimits.earlier);
  try {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    writeFileSync(path, JSON.stringify({ version: 1, prompts }), { mode: 0o600 });
  } catch {
    // The next prompt is judged alone.
  }
}

function removeWhere(isUnwanted: (name: string) => boolean): void {
  try {
    const names = existsSync(folder()) ? readdirSync(folder()) : [];
    for (const name of names.filter(isUnwanted)) rmSync(join(folder(), name), { force: true });
  } catch {
    // The folder is read-only, or another hook is deleting the same files.
  }
}

/** Deletes the conversations whose newest prompt has expired. */
export function forgetOldConversations(): void {
  removeWhere((name) => Date.now() - statSync(join(folder(), name)).mtimeMs >= keptForMs);
}

/** Deletes every conversation of one agent. */
export function forgetConversations(agent: Agent): void {
  removeWhere((name) => name.startsWith(`${agent.name}-`));
}
