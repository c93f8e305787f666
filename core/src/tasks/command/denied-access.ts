import { tryOr } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import type { Ending } from '../../queue/outcome.ts';
import type { RunFiles } from '../output/run-files.ts';
import { readTail } from '../output/tail.ts';
import { withNote } from '../output/with-note.ts';

/** Adds the privacy setting to change to a failure that the system's refusal of a file may have caused. */
export function withDenialNote<Carry>(
  ending: Ending<Carry>,
  files: RunFiles,
  { runId, payload: { cwd } }: { runId: number; payload: { cwd: string } },
): Ending<Carry> {
  if (!platform.explainDenial || (ending.type !== 'retry' && ending.type !== 'abandon')) return ending;
  const tail = tryOr(() => readTail(files, { id: runId, outputBytes: ending.outputBytes ?? 0 }), '');
  return withNote(ending, platform.explainDenial(`${ending.reason ?? ''}\n${tail}`, cwd));
}
