import { createHash } from 'node:crypto';

/** A hash of a value as JSON. Two documents that differ only in indentation, line ends or encoding have the same. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

/** A name for a file or a record, which stands for some values and gives none of them away. */
export function nameFor(...values: unknown[]): string {
  return digestOf(values).slice(0, 32);
}
