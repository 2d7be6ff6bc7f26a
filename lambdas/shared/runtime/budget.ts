import { sleep } from './clock.ts';
import type { Runtime } from './runtime.ts';

/** What waiting needs: a clock, and randomness for jitter. */
export type Timing = Pick<Runtime, 'clock' | 'random'>;

/** A time budget ran out. */
export class DeadlineError extends Error {
  override readonly name = 'DeadlineError';
}

/** The time left for one step, shared by all of its attempts. */
export interface Budget {
  /** Starts some work and waits for it, but no longer than the budget lasts. */
  run<T>(work: () => Promise<T>): Promise<T>;
  /** Like `run`, for a call that can be repeated. It gives up early enough to leave time for the repeat. */
  attempt<T>(call: () => Promise<T>): Promise<T>;
  /** Waits 20 to 200 ms before another attempt. False means that the budget is spent. */
  pause(): Promise<boolean>;
  remainingMs(): number;
}

/** One attempt may take this share of its budget, and never more than `longestAttemptMs`. */
const attemptShare = 0.6;
const longestAttemptMs = 4_000;

const shortestPauseMs = 20;
const longestPauseMs = 200;

/** Runs `work` with a budget of `ms`. */
export async function withBudget<T>(
  { clock, random }: Timing,
  ms: number,
  work: (budget: Budget) => Promise<T>,
): Promise<T> {
  const end = clock.now() + ms;
  const waiting = new Set<(error: DeadlineError) => void>();
  let spent = false;
  const cancelTimer = clock.setTimer(ms, () => {
    spent = true;
    for (const reject of waiting) reject(new DeadlineError());
  });

  function run<Result>(start: () => Promise<Result>): Promise<Result> {
    if (spent) return Promise.reject(new DeadlineError());
    return new Promise((resolve, reject) => {
      waiting.add(reject);
      start().then(resolve, reject);
    });
  }

  function attempt<Result>(call: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const attemptMs = Math.min(longestAttemptMs, ms * attemptShare);
      const cancelAttemptTimer = clock.setTimer(attemptMs, () => reject(new DeadlineError()));
      run(call).then(resolve, reject).then(cancelAttemptTimer);
    });
  }

  function pause(): Promise<boolean> {
    const pauseMs = shortestPauseMs + random() * (longestPauseMs - shortestPauseMs);
    return run(() => sleep(clock, pauseMs)).then(
      () => true,
      () => false,
    );
  }

  try {
    return await work({ run, attempt, pause, remainingMs: () => (spent ? 0 : end - clock.now()) });
  } finally {
    cancelTimer();
  }
}
