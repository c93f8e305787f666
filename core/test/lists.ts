import Database from 'better-sqlite3';
import { catalogFile } from '../src/catalog/backup-files.ts';
import type { Input } from '../src/contract/index.ts';
import type { Sandbox } from './sandbox.ts';

/** A batch named "list" for these pasted lines, whose command logs each. */
export function pasted(
  { work }: Sandbox,
  lines: string[],
  more: Partial<Input<'batches.start'>> = {},
): Input<'batches.start'> {
  const job = { ...(!more.job?.http && { command: 'echo {} >> log' }), ...more.job };
  return { name: 'list', folder: work, from: '-', lines: { text: lines.join('\n') }, ...more, job };
}

export const loggedIn = (sandbox: Sandbox): string[] => sandbox.read('log').split('\n').filter(Boolean);

export function countStored({ home }: Sandbox): Record<'lists' | 'lines' | 'batches' | 'jobs', number> {
  const db = new Database(catalogFile(home), { readonly: true });
  const count = (table: string): number =>
    db.prepare(`SELECT count(*) FROM ${table}`).pluck().get() as number;
  try {
    return {
      lists: count('batch_lists'),
      lines: count('batch_lines'),
      batches: count('batches'),
      jobs: count('jobs'),
    };
  } finally {
    db.close();
  }
}

export const NOTHING_STORED = { lists: 0, lines: 0, batches: 0, jobs: 0 };

export const numbered = (count: number, prefix = ''): string[] =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`);
