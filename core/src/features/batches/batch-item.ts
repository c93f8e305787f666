import { isList, type BatchSpec, type CommandPayload } from '../../contract/index.ts';
import { fillRequest } from '../../tasks/http/line-request.ts';
import { usesNewerPlaceholders } from './earlier-placeholders.ts';
import { pathOf } from './matcher.ts';

type ItemFields = Pick<CommandPayload, 'file' | 'line' | 'colsep'>;

/** The fields by which the payload for one file or line differs from the others of its batch. */
export function itemOf(spec: BatchSpec, rel: string): ItemFields {
  if (!isList(spec))
    return { file: { path: pathOf(spec, rel), rel, ...(usesNewerPlaceholders(spec) && { extended: true }) } };
  const item = { line: rel, colsep: spec.colsep };
  return { ...item, ...(spec.job.http && fillRequest(spec.job.http, item)) };
}
