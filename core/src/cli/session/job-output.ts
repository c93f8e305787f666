import { describeCut, describeRunEnding, OUTPUT_REMOVED } from '../../contract/index.ts';
import { lastLines, type Write } from '../output/output-sink.ts';
import { printNote } from '../output/printing.ts';
import { isOver, readAwaitedJob, stuckOn } from './awaited-job.ts';
import { findPausedJob } from './paused-job.ts';
import { START_AN_ENGINE, type Session } from './session.ts';

interface Place {
  id: number;
  runId: number;
  offset: number;
}

async function copyAll(session: Session, { id, runId, offset: from }: Place, write: Write): Promise<number> {
  for (let offset = from; ;) {
    const chunk = await session.call('jobs.output', { id, runId, offset, encoding: 'base64' });
    if (chunk.cutBytes > 0) await write(Buffer.from(`\n${describeCut(chunk.cutBytes)}\n`));
    if (chunk.removed) printNote(OUTPUT_REMOVED);
    await write(Buffer.from(chunk.text, 'base64'));
    offset = chunk.nextOffset;
    if (!chunk.more) return offset;
  }
}

/** Writes a run's output from an offset, or only its last `tail` lines, and returns the offset reached. */
export async function copyOutput(
  session: Session,
  from: Place,
  write: Write,
  tail?: number,
): Promise<number> {
  if (tail === undefined) return copyAll(session, from, write);
  let kept: Buffer = Buffer.alloc(0);
  const reached = await copyAll(session, from, (bytes) => {
    kept = lastLines(Buffer.concat([kept, bytes]), tail);
    return Promise.resolve();
  });
  await write(kept);
  return reached;
}

/** Follows a run and every later one, until the job has finished. `tail` limits what had been written before. */
export async function followOutput(
  session: Session,
  id: number,
  write: Write,
  { firstIndex = 0, tail }: { firstIndex?: number; tail?: number | undefined } = {},
): Promise<void> {
  let [index, offset, lines] = [firstIndex, 0, tail];
  let said: string | undefined;
  for (; ; await session.changed()) {
    const job = await readAwaitedJob(session, id);
    const { runs, finishedAt } = job;
    for (let run = runs[index]; run; run = runs[++index], offset = 0) {
      offset = await copyOutput(session, { id, runId: run.id, offset }, write, lines);
      if (!run.endedAt || (finishedAt && run.id === job.runId && !isOver(session, job))) break;
      if (run.outcome !== 'succeeded')
        printNote(`Run ${index + 1} ended: ${describeRunEnding(run) || run.outcome}`);
    }
    if (isOver(session, job)) return;
    lines = undefined;
    const stuck = stuckOn(job) ?? (await findPausedJob(session, job));
    const note = session.hasEngine
      ? stuck && `The job waits for ${stuck}.`
      : `No engine is running, so the job cannot finish yet. ${START_AN_ENGINE}`;
    if (note && note !== said) printNote(note);
    said = note;
  }
}
