import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type LocalStack, localAccounts } from '../../scripts/local/stack.ts';
import { startSampleStack } from '../../scripts/tools/sample/sample.ts';
import { TestClock } from '../support/clock.ts';
import { accessibilityFaults, afternoon, button, exportFrom, heading, see, visitAs } from './console.ts';

const clock = new TestClock();
let stack: LocalStack;
beforeAll(async () => {
  clock.set(afternoon);
  stack = await startSampleStack({ clock });
});
afterAll(() => stack.close());

const open = (path: string) => visitAs({ url: stack.url, clock }, localAccounts.admin.email, path);
const hasFocus = (target: Locator) => target.evaluate((element) => element === document.activeElement);

async function tabTo(page: Page, target: Locator, key = 'Tab') {
  await target.waitFor();
  for (let presses = 0; presses < 40 && !(await hasFocus(target)); presses++) await page.keyboard.press(key);
  expect(await hasFocus(target)).toBe(true);
}

describe('a month of sample use', () => {
  it.each([
    ['/console', 'Heaviest members', undefined],
    ['/console/members', 'Show more', 'Invite a member'],
    ['/console/members/hackathon@example.test', '500 batches a day, until', 'Change own limit'],
    ['/console/members/scraper@example.test', 'Disabled. They cannot sign in.', 'Remove'],
    ['/console/limits', 'Free members stop at 7,500', undefined],
    ['/console/audit', 'Service cap 100,000 → 8,000', undefined],
  ])('is accessible at %s', async (path, text, opensDialog) => {
    const page = await open(path);
    await see(page, text);
    expect(await accessibilityFaults(page)).toEqual([]);
    if (!opensDialog) return;
    await button(page, opensDialog).click();
    await page.getByRole('dialog').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  it("has use on all 30 days, and members' counts that add up to the service's", async () => {
    const page = await open('/console');
    const column = ({ lines }, index: number) => lines.slice(1).map((line) => Number(line.split(',')[index]));
    const days = column(await exportFrom(page, 'Last 30 days'), 1);
    const members = column(await exportFrom(page, 'Heaviest members'), 3);
    expect(days.filter((used) => used > 0)).toHaveLength(30);
    expect(members.reduce((sum, used) => sum + used)).toBe(days.at(-1));
  });

  it('estimates what each day and each member cost', async () => {
    const page = await open('/console');
    await see(page, /estimated cost: \$[\d.]+ today, \$[\d.]+ yesterday, and \$[\d.]+ in all/);
    await see(page.getByRole('row', { name: 'platform@example.test' }), /^\$[\d.]+$/);
  });

  it('lists members a page at a time, and says when a search finds nobody', async () => {
    const page = await open('/console/members');
    await button(page, 'Show more').click();
    await page.getByRole('rowheader').nth(39).waitFor();
    expect(new Set(await page.getByRole('rowheader').allInnerTexts()).size).toBe(40);
    await page.getByRole('searchbox').fill('nobody');
    await see(page, 'No member matches');
    await page.getByRole('link', { name: 'Members' }).click();
    await button(page, 'Show more').waitFor();
    expect(await page.getByRole('searchbox').inputValue()).toBe('');
  });

  it('can be read and changed with the keyboard alone', async () => {
    const page = await open('/console');
    await tabTo(page, page.getByRole('slider'));
    await page.keyboard.press('ArrowLeft');
    await see(page.locator('.readout'), /Wed,? 13 Mar/);

    await tabTo(page, page.getByRole('link', { name: 'Members', exact: true }), 'Shift+Tab');
    await page.keyboard.press('Enter');
    await expect.poll(() => hasFocus(heading(page, 'Members')), { timeout: 30_000 }).toBe(true);
    await tabTo(page, page.getByRole('searchbox'));
    await page.keyboard.type('DOCS');
    await page.waitForURL(/email=DOCS/);
    await tabTo(page, page.getByRole('link', { name: 'docs@example.test' }));
    await page.keyboard.press('Enter');

    await tabTo(page, button(page, 'Set own limit'));
    await page.keyboard.press('Enter');
    await tabTo(page, page.getByLabel('Batches a day'));
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.type('750\n');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await see(page, '750 batches a day');
    expect(await hasFocus(button(page, 'Change own limit'))).toBe(true);
  });
});
