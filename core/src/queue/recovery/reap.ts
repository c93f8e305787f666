import { setImmediate as nextTurn } from 'node:timers/promises';
import { askPolicies, type QueueContext } from '../context.ts';
import type { Handlers } from '../handlers.ts';
import { cancelPending } from '../store/job-actions.ts';
import { recordItem } from '../store/recovery-log.ts';

const SLICE = 200;

interface SubjectRow {
  id: number;
  kind: string;
  name: string;
  subject: string;
  place: string | null;
  batch: string | null;
}

const WITH_SUBJECT = `
  SELECT id, kind, name, subject, subject_place AS place, batch FROM jobs INDEXED BY jobs_with_subject
  WHERE state = 'pending' AND subject IS NOT NULL AND id > ? ORDER BY id LIMIT ${SLICE}`;

async function isGone(handlers: Handlers, { kind, subject, place }: SubjectRow): Promise<boolean> {
  try {
    const rule = handlers.byKind.get(kind)?.task.subject;
    return (await rule?.isGone({ name: subject, ...(place !== null && { place }) })) === true;
  } catch {
    // A failed check does not prove that the subject is gone.
    return false;
  }
}

/** Leaves out the files of batches whose whole folder is missing. Those wait for it. */
async function exceptAway(context: QueueContext, rows: SubjectRow[]): Promise<SubjectRow[]> {
  const away = new Set<string | null>();
  for (const batch of new Set(rows.map((row) => row.batch)))
    if (batch !== null && (await askPolicies(context, (policy) => policy.isBatchAway?.(batch))))
      away.add(batch);
  return rows.filter(({ batch }) => !away.has(batch));
}

/** Cancels the pending jobs whose subject no longer exists. */
export async function reap(context: QueueContext, handlers: Handlers, recoveryId: number): Promise<void> {
  const { catalog } = context;
  for (let afterId = 0; ; await nextTurn()) {
    const slice = catalog.sql<SubjectRow>(WITH_SUBJECT).all(afterId);
    const results = await Promise.all(slice.map((row) => isGone(handlers, row)));
    const gone = await exceptAway(
      context,
      slice.filter((_, index) => results[index]),
    );
    if (gone.length > 0) {
      catalog.transact(() => {
        for (const { id, name, subject } of gone) {
          // A merge may have given the job another subject while this one was being checked.
          if (!catalog.number('SELECT subject = ? AS value FROM jobs WHERE id = ?', subject, id)) continue;
          const note = `${subject} no longer exists`;
          if (!cancelPending(context, id, 'reaped', note)) continue;
          recordItem(context, recoveryId, { action: 'reaped', jobId: id, name, note });
        }
      });
    }
    if (slice.length < SLICE) return;
    afterId = slice.at(-1)?.id ?? afterId;
  }
}
