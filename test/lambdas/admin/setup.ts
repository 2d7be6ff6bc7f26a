import { PutItemCommand } from '@aws-sdk/client-dynamodb';
import { marshall } from '@aws-sdk/util-dynamodb';
import { afterAll, afterEach } from 'vitest';
import { counterKey } from '../../../lambdas/shared/table/keys.ts';
import { putItems } from '../../../scripts/local/dynamodb/put-items.ts';
import type { Json } from '../../support/aws-tap.ts';
import { startTestStack, type TestMember, type TestStackOptions } from '../../support/stack.ts';

/** The day on which these stacks start, at noon. */
export const today = '2031-03-15';

/** An error that no retry mends, so a test of a failure does not wait for a budget to run out. */
export const lasting = 'AccessDeniedException';

/** Starts the stack of a test file, with an admin and the calls that most tests make. */
export async function startAdminStack(options: TestStackOptions = {}) {
  const stack = await startTestStack({ now: `${today}T12:00:00Z`, ...options });
  afterEach(() => stack.reset());
  afterAll(() => stack.close());
  const boss = await stack.addMember({ admin: true, email: 'boss@example.test' });
  const admin = (method: string, path: string, body?: unknown) =>
    stack.request(method, `/v1/admin${path}`, { token: boss.token, body });

  return {
    stack,
    boss,
    admin,
    change: (member: string, body: unknown) => admin('PATCH', `/members/${encodeURIComponent(member)}`, body),
    account: ({ token }: TestMember) => stack.request('GET', '/v1/account', { token }),
    decide: ({ token }: TestMember) =>
      stack.request('POST', '/v1/decisions', { token, body: { state: { task: 'Fix the build' } } }),

    /** The audit entries about a member, newest first. */
    async auditOf(id: string): Promise<Json[]> {
      const { body } = await admin('GET', '/audit?limit=200');
      return body.items.filter((entry: Json) => entry.target?.id === id);
    },

    put: (item: object) =>
      stack.dynamodb.send(new PutItemCommand({ TableName: stack.tableName, Item: marshall(item) })),

    /** Stores a day's counters for free members. */
    async seed(day: string, rows: { id: string; used: number }[]) {
      const counters = rows.map(({ id, used }) => ({
        ...counterKey(day, id),
        used,
        tier: 'free',
        limit: 100,
      }));
      await putItems(stack.dynamodb, counters);
    },

    /** Makes every write of a function fail once it has made a certain Cognito call, until `reset`. */
    breakTableAfter(caller: string, operation: string): void {
      const when = () => stack.aws.find({ caller, operation }).length > 0;
      stack.aws.fail(
        { caller, operation: /^(PutItem|UpdateItem|DeleteItem|TransactWriteItems)$/, when },
        lasting,
      );
    },
  };
}
