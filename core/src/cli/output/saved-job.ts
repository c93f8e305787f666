import { describeMerge, type Job, type Output } from '../../contract/index.ts';
import { printable } from './printing.ts';

/** `what` as a sentence, and then what the job waits for unless that is routine. */
export function describeWait(
  what: string,
  job: Job & Pick<Output<'jobs.add'>, 'expectedWait'>,
  hasEngine: boolean,
): string {
  const isRoutineWait = job.waitReason === 'slot' || (!hasEngine && job.waitReason === 'engine');
  const { expectedWait = job.waitingFor } = job;
  return printable(expectedWait && !isRoutineWait ? `${what}. It waits for ${expectedWait}.` : `${what}.`);
}

export function describeAdded(job: Output<'jobs.add'>, hasEngine: boolean): string {
  return describeWait(describeMerge(job) ?? `Added job ${job.id} to queue "${job.queue}"`, job, hasEngine);
}
