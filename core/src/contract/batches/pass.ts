import { z } from 'zod';
import { formatCount, plural } from '../format/numbers.ts';
import { jobResult, type FinalResult } from '../jobs/models.ts';
import { count, id, time } from '../protocol/schemas.ts';
import type { ItemNoun } from './lists.ts';

/** What began a pass: a scan of the folder, files that a watch took, a retry of failed files, or a redo. */
const passCause = z.enum(['scan', 'arrivals', 'retry', 'redo']);
export type PassCause = z.infer<typeof passCause>;

/** A pass's files, by how their latest job ended. */
const passFiles = z.object({ ok: count, warned: count, skipped: count, failed: count, cancelled: count });

/** The batch's own hook, once it has run. `failure` is null if it succeeded. */
const passHook = z.object({
  name: z.string(),
  failure: z.string().nullable(),
  tail: z.string().nullable(),
});
export type PassHook = z.infer<typeof passHook>;

export const openPass = z.object({ id, cause: passCause, beganAt: time });

export const endedPass = openPass.extend({
  endedAt: time,
  result: z.enum([...jobResult.options, 'failed', 'cancelled']),
  /** Such as "2 of 40 files failed". */
  reason: z.string(),
  files: passFiles,
  hook: passHook.nullable(),
});

export interface PassFacts extends z.infer<typeof passFiles> {
  /** The paths that its scan left out. */
  leftOut: number;
  /** Those of them that no later pass will take until the user acts: a refused result, or a line that makes no job. */
  refused: number;
  /** Why its scan did not read the whole folder. */
  stopped: 'cancelled' | 'unreadable' | null;
}

export function judgePass(
  pass: PassFacts,
  hook: PassHook | null = null,
  noun: ItemNoun = 'file',
): { result: FinalResult; reason: string } {
  const { ok, warned, skipped, failed, cancelled, leftOut, refused, stopped } = pass;
  const total = ok + warned + skipped + failed + cancelled;
  const source = noun === 'line' ? 'list' : 'folder';
  const were = (number: number): string => (number === 1 ? 'was' : 'were');
  const ofFiles = (
    [
      [failed, 'failed'],
      [cancelled, `${were(cancelled)} cancelled`],
      [warned, 'warned'],
      [skipped, `${were(skipped)} skipped`],
    ] as const
  )
    .filter(([number]) => number > 0)
    .map(([number, what], index) =>
      index === 0
        ? `${formatCount(number)} of ${plural(total, noun)} ${what}`
        : `${formatCount(number)} ${what}`,
    );
  const noneWasDue = stopped === null && refused === 0;
  const allDone = total > 0 ? `${plural(total, noun)} done` : noneWasDue && `no ${noun} was due`;
  const text = [
    stopped === 'unreadable' && `the ${source} cannot be read`,
    stopped === 'cancelled' && `cancelled before the whole ${source} was read`,
    ...(ofFiles.length > 0 ? ofFiles : [allDone]),
    refused > 0 && `${plural(refused, noun)} refused`,
    leftOut > refused && `${plural(leftOut - refused, noun === 'line' ? noun : 'path')} left out`,
  ]
    .filter(Boolean)
    .join(', ');
  const reason = text.charAt(0).toUpperCase() + text.slice(1);

  if (failed + refused > 0 || stopped === 'unreadable') return { result: 'failed', reason };
  if (cancelled > 0 || stopped === 'cancelled') return { result: 'cancelled', reason };
  if (warned + leftOut > 0 || hook?.failure) return { result: 'warning', reason };
  return { result: skipped > 0 && ok === 0 ? 'skipped' : 'ok', reason };
}
