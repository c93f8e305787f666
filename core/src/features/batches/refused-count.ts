import { sep } from 'node:path';
import { isList } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { pathOf } from './matcher.ts';
import { IS_LEFT_OUT } from './problems.ts';
import type { BatchRow } from './store.ts';

const COUNT = `
  SELECT count(*) AS value FROM batch_problems WHERE batch_id = :id AND ${IS_LEFT_OUT} AND`;
// A done file that has changed keeps its record when it is refused, and must not count twice.
const HAS_RECORD = 'SELECT 1 FROM batch_files WHERE batch_id = :id AND rel =';

const FILES = `${COUNT} code GLOB 'result-*'
  AND NOT EXISTS (${HAS_RECORD} replace(substr(path, length(:example)), :sep, '/'))`;

// The path of a refused line is that line in quotes.
const LINES = `${COUNT} NOT (
  code GLOB 'result-*' AND EXISTS (${HAS_RECORD} substr(path, 2, length(path) - 2)))`;

/** The files whose result is refused and the lines that make no job, as far as the batch's `total` lacks them. */
export function countRefusedWithoutJob({ catalog }: QueueContext, { id, spec }: BatchRow): number {
  if (isList(spec)) return catalog.number(LINES, { id }) ?? 0;
  return catalog.number(FILES, { id, example: pathOf(spec, 'a'), sep }) ?? 0;
}
