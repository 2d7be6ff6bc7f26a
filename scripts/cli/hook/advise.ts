import { selectProvider } from '#contract/agent';
import { BackOffTimer, dayOf } from '#contract/internal';
import { loadSession, type Session } from '#contract/node';
import { readSettings } from '../agent/settings.ts';
import { backOffToKeep, readStanding, type Standing, signInId, writeStanding } from '../agent/standing.ts';
import type { Agent } from './agents.ts';
import type { Asked, Question } from './ask.ts';
import { conversationPath, forgetOldConversations, keepPrompt, readPrompts } from './conversations.ts';
import { type Advice, type HookOutcome, noticeOf } from './output.ts';
import type { HookEvent } from './payload.ts';

/** Only the hosted provider, when active, has answers that a hook could use. */
async function isWanted(): Promise<boolean> {
  const { provider, mode } = selectProvider(await readSettings(), { member: true });
  return provider === 'hosted' && mode === 'active';
}

/** Loads the kit only when there is someone to ask. */
async function askIfPossible(session: Session | undefined, question: Question): Promise<Asked> {
  const { backOff } = question;
  if (!session) return { outcome: { reason: 'signed_out' } };
  const refusal = new BackOffTimer(Date.now, backOff).current();
  if (refusal && 'reason' in refusal) return { outcome: refusal, backOff };
  const { ask } = await import('./ask.ts');
  return ask(session, question);
}

/** What a notice is remembered by. One about a quota is news again on the next day. */
function newsIn({ reason }: HookOutcome): string {
  if (reason === 'signed_out') return reason;
  const isSpent = reason === 'quota_exhausted' || reason === 'service_quota_exhausted';
  return `${isSpent ? reason : 'quota_low'} ${dayOf(Date.now())}`;
}

/** Stores how the call went, and gives the notice that the user has not had yet, if any. */
async function settle(
  id: string,
  before: Standing,
  { outcome, backOff }: Asked,
): Promise<string | undefined> {
  const notice = noticeOf(outcome);
  // An outage in between makes nothing news.
  const told = notice ? newsIn(outcome) : outcome.reason && before.told;
  const stored = await writeStanding(id, before, { backOff: backOffToKeep(backOff), told });
  // A notice that cannot be remembered would come with every prompt.
  return stored && told !== before.told ? notice : undefined;
}

/** Asks about one event, and stops waiting for the service at `deadline`. */
export async function advise(agent: Agent, event: HookEvent, deadline: number): Promise<Advice> {
  if ('prompt' in event) forgetOldConversations();
  // `graph run` sets this for the commands that it starts.
  const jevAtNode = process.env.GRAPH_JEV;
  if (jevAtNode === 'off' || !(await isWanted())) return {};
  const session = await loadSession().catch(() => undefined);
  const id = await signInId(session);
  const standing = readStanding(id);

  const path = session && event.conversation && conversationPath(agent, id, event.conversation);
  const kept = path ? readPrompts(path) : [];
  if (path && 'prompt' in event) keepPrompt(path, kept, event.prompt);
  // The run has already asked about this prompt. It is kept all the same, as the task that the guard judges by.
  if (jevAtNode === 'on' && 'prompt' in event) return {};

  const prompts = kept.map(({ text }) => text);
  const asked = await askIfPossible(session, { event, prompts, deadline, backOff: standing.backOff });
  if (session) {
    // The next sign-out is news again.
    const nobody = await signInId(undefined);
    await writeStanding(nobody, readStanding(nobody), {});
  }
  return { ...asked.advice, notice: await settle(id, standing, asked) };
}
