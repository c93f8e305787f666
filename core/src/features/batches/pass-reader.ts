import {
  judgePass,
  toIso,
  type Batch,
  type FinalResult,
  type ItemNoun,
  type PassCause,
  type PassFacts,
  type PassHook,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';

export interface PassRow extends PassFacts {
  id: number;
  cause: PassCause;
  beganAt: number;
}

const PASSES = `
  SELECT id, cause, began_at AS beganAt, ended_at AS endedAt, ok, warned, skipped, failed, cancelled,
         left_out AS leftOut, refused, stopped, hook
  FROM batch_passes`;
const SELECT = `${PASSES} WHERE batch_id = ?`;
const OF_JOB = `${PASSES} WHERE id = (SELECT pass_id FROM batch_pass_jobs WHERE job_id = ?)`;

/** How the pass went that a job began or joined. Null for any other job, and once that pass is no longer kept. */
export function judgePassOfJob({ catalog }: QueueContext, jobId: number): FinalResult | 'open' | null {
  const pass = catalog.sql<PassRow & { endedAt: number | null }>(OF_JOB).get(jobId);
  if (!pass) return null;
  return pass.endedAt === null ? 'open' : judgePass(pass).result;
}

export function findOpenPass({ catalog }: QueueContext, batchId: number): PassRow | undefined {
  return catalog.sql<PassRow>(`${SELECT} AND ended_at IS NULL`).get(batchId);
}

type EndedPassRow = PassRow & { endedAt: number; hook: string | null };

export function findLastPass({ catalog }: QueueContext, batchId: number): EndedPassRow | undefined {
  return catalog
    .sql<EndedPassRow>(`${SELECT} AND ended_at IS NOT NULL ORDER BY id DESC LIMIT 1`)
    .get(batchId);
}

export function presentPasses(
  context: QueueContext,
  batchId: number,
  noun: ItemNoun,
): Pick<Batch, 'openPass' | 'lastPass'> {
  const open = findOpenPass(context, batchId);
  const last = findLastPass(context, batchId);
  const begin = ({ id, cause, beganAt }: PassRow): NonNullable<Batch['openPass']> => ({
    id,
    cause,
    beganAt: toIso(beganAt),
  });
  const openPass = open ? begin(open) : null;
  if (!last) return { openPass, lastPass: null };
  const { ok, warned, skipped, failed, cancelled } = last;
  const files = { ok, warned, skipped, failed, cancelled };
  const hook = JSON.parse(last.hook ?? 'null') as PassHook | null;
  const end = { endedAt: toIso(last.endedAt), ...judgePass(last, hook, noun), files, hook };
  return { openPass, lastPass: { ...begin(last), ...end } };
}
