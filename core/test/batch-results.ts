import { readdirSync } from 'node:fs';
import { relative } from 'node:path';
import type { Batch, BatchSpec } from '../src/contract/index.ts';
import { LOG, runBatch, specOf } from './batches.ts';
import type { Hosted } from './hosted.ts';
import type { Sandbox } from './sandbox.ts';

export const MIRROR = '../out/{reldir}/{name}';

/** Logs its file, and makes a result of the file's text with `mark` after it. */
export const making = (mark = '1'): string => `${LOG}; { cat {}; printf ${mark}; } > {out}`;

const withOut = (out: string, more: Partial<BatchSpec>): Partial<BatchSpec> => ({
  name: 'in',
  ...more,
  job: { out, ...more.job },
});

export const specWith = (
  hosted: Hosted,
  out: string,
  more: Partial<BatchSpec> = {},
  command = making(),
): BatchSpec => specOf(hosted, command, withOut(out, more));

export const runWith = (
  hosted: Hosted,
  out: string,
  more: Partial<BatchSpec> = {},
  command = making(),
): Promise<Batch> => runBatch(hosted, command, withOut(out, more));

/** The text of each file in a folder, by its path there. */
export function treeOf(sandbox: Sandbox, folder: string): Record<string, string> {
  const top = sandbox.path(folder);
  const rels = readdirSync(top, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(top, `${parentPath}/${name}`));
  return Object.fromEntries(rels.map((rel) => [rel, sandbox.read(`${folder}/${rel}`)]));
}
