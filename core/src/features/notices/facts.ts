import {
  describeResultCounts,
  describeTarget,
  formatCount,
  formatDuration,
  plural,
  type AfterTarget,
  type HookName,
  type ItemNoun,
  type NoticeItem,
} from '../../contract/index.ts';
import { plainText } from '../../tasks/output/tail.ts';
import type { BatchWarning } from '../batches/events.ts';
import { describeLeftOut } from '../batches/problems.ts';
import { describeBatchWarning, pauseWordOf } from '../batches/warning.ts';
import { describeRefusal, type Refusal } from '../remote/refusal.ts';

const REASON_LENGTH = 200;

export const shortened = (reason: string | null): string | null =>
  reason && plainText(reason).slice(0, REASON_LENGTH).toWellFormed();

/** Something to notify the user of. The code `text` holds a sentence that catalog format 1 stored. */
export type NoticeFacts =
  | {
      code: 'job-failed';
      name: string;
      reason: string | null;
      due?: string | undefined;
      inRow?: number | undefined;
    }
  | { code: 'workflow-failed'; id: number; name: string; timedOut: boolean; reason: string | null }
  /** `name` is its job's, and null for a pass. `tail` is the hook's own, and never goes into the text. */
  | { code: 'hook-failed'; hook: HookName; name: string | null; reason: string | null; tail: string }
  | { code: 'orphaned-timer'; workflowId: number }
  | { code: 'signal-awaited'; id: number; name: string; signal: string }
  /** The amount is that of the jobs which were cancelled because this job or pass failed. */
  | { code: 'dependents-cancelled'; target: AfterTarget }
  | { code: 'earlier' }
  | { code: 'missed'; rangeId?: number }
  | { code: 'recovered'; failures: number; warned: boolean }
  | { code: 'overdue'; alertAfterMs: number; passedMs?: number; waitingFor?: string | undefined }
  | {
      code: 'batch-ended';
      noun?: ItemNoun;
      succeeded: number;
      failed: number;
      leftOut: number;
      cancelled?: number;
      earlier?: number;
      warned?: number;
      skipped?: number;
      /** The newest failed file, with its reason. */
      file?: string | null;
    }
  | { code: 'batch-folder-missing'; folder: string; waiting: number; noun?: ItemNoun }
  | { code: 'batch-paused'; warning: BatchWarning }
  | { code: 'refused'; queue: string; refusal: Refusal }
  | { code: 'text'; text: string };

/** Items of one type are counted together in a notice's title. */
export type PendingType = NoticeItem['type'] | 'batch-paused' | 'batch-incomplete' | 'batch-waiting';

export interface PendingNotice {
  type: PendingType;
  facts: NoticeFacts;
  amount?: number;
  jobId?: number | null;
  schedule?: string | null;
  batch?: string | null;
}

export function describePending({ facts, amount = 1, schedule, batch }: PendingNotice): string {
  switch (facts.code) {
    case 'job-failed':
      return `${facts.name}${facts.due ? `, due ${facts.due},` : ''} failed${facts.inRow ? ` ${formatCount(facts.inRow)} times in a row` : ''}${facts.reason === null ? '' : `: ${facts.reason}`}`;
    case 'workflow-failed':
      return `Workflow ${facts.id}, ${facts.name}, ${schedule && schedule !== facts.name ? `of schedule ${schedule}, ` : ''}${facts.timedOut ? 'timed out' : 'failed'}. ${facts.reason}`;
    case 'hook-failed':
      return `The ${facts.hook} hook of ${batch ? `batch "${batch}"` : facts.name} failed${amount > 1 ? ` ${formatCount(amount)} times` : ''}: ${facts.reason}`;
    case 'orphaned-timer':
      return `Workflow ${facts.workflowId} has a timer but no history. Purge it under Recovery, or with: lull workflow purge`;
    case 'signal-awaited':
      return `Workflow ${facts.id}, ${facts.name}, waits for the signal "${facts.signal}"`;
    case 'dependents-cancelled':
      return `${plural(amount, 'job was', 'jobs were')} cancelled because ${describeTarget(facts.target)} failed`;
    case 'earlier':
      return `${formatCount(amount)} more from earlier, whose details were not kept`;
    case 'missed':
      return `${schedule} missed ${plural(amount, 'run')}`;
    case 'recovered': {
      const after = facts.failures > 0 ? `, after ${plural(facts.failures, 'failure')}` : '';
      return `${schedule} has succeeded again${facts.warned ? ' with a warning' : ''}${after}`;
    }
    case 'overdue':
      return `${schedule} has not succeeded for ${formatDuration(Math.max(facts.alertAfterMs, facts.passedMs ?? 0))}${facts.waitingFor ? `, and waits for ${facts.waitingFor}` : ''}`;
    case 'batch-ended': {
      const counts = [
        `${plural(facts.succeeded, facts.noun ?? 'file')} done${describeResultCounts(facts)}`,
        facts.failed > 0 && `${formatCount(facts.failed)} failed`,
        facts.earlier && `${formatCount(facts.earlier)} done with an earlier command`,
        facts.cancelled && `${formatCount(facts.cancelled)} cancelled`,
        facts.leftOut > 0 && `${describeLeftOut(facts.leftOut, facts.noun ?? 'file')} left out`,
      ];
      const isWhole = facts.failed + facts.leftOut + (facts.cancelled ?? 0) === 0;
      return `Batch "${batch}" ${isWhole ? 'finished' : 'ended'}: ${counts.filter(Boolean).join(', ')}${facts.file ? `. ${facts.failed > 1 ? 'The latest is ' : ''}${facts.file}` : ''}`;
    }
    case 'batch-folder-missing':
      return `Batch "${batch}" has ${plural(facts.waiting, facts.noun ?? 'file')} left, and its folder ${facts.folder} is missing`;
    case 'batch-paused':
      return `Batch "${batch}" is ${pauseWordOf(facts.warning)}. ${describeBatchWarning(facts.warning)}`;
    case 'refused':
      return `Queue "${facts.queue}": ${describeRefusal(facts.refusal)}`;
    case 'text':
      return facts.text;
  }
}
