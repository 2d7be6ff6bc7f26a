import type { Quota } from './quota.ts';

/** The share of their limit from which a free member is told where to pay. */
const nearLimit = 0.8;

/** Whether to offer the paid tier: the member is near their limit or at it, and paying would raise it. */
export function isUpgradeDue({ used, limit }: Quota, paidLimit: number): boolean {
  return paidLimit > limit && used >= limit * nearLimit;
}
