import { z } from 'zod';
import { LullError } from './base/errors.ts';
import { batchMethods } from './batches/methods.ts';
import { dropOwnZones } from './format/zoned-sentences.ts';
import { drainMethods } from './jobs/drains.ts';
import { editingMethods } from './jobs/editing.ts';
import { jobMethods } from './jobs/methods.ts';
import { queueMethods } from './jobs/queues.ts';
import { receiptMethods } from './jobs/receipts.ts';
import { turnMethods } from './jobs/turns.ts';
import { warningMethods } from './jobs/warnings.ts';
import { idempotencyMethods } from './protocol/idempotency.ts';
import { searchMethods } from './output/search.ts';
import type { MethodTable, Reply } from './protocol/method.ts';
import { scheduleMethods } from './schedules/methods.ts';
import { starterMethods } from './schedules/starters.ts';
import { activityMethods } from './system/activity.ts';
import { appReportMethods } from './system/app-report.ts';
import { attentionMethods } from './system/attention.ts';
import { backupMethods } from './system/backups.ts';
import { configMethods } from './system/config.ts';
import { doctorMethods } from './system/doctor.ts';
import { engineLogMethods } from './system/engine-log.ts';
import { engineMethods } from './system/engine.ts';
import { idleDrainMethods } from './system/idle-drains.ts';
import { noticeMethods } from './system/notices.ts';
import { overviewMethods } from './system/overview.ts';
import { profileMethods } from './system/profile.ts';
import { recoveryMethods } from './system/recoveries.ts';
import { rehearsalMethods } from './system/rehearsal.ts';
import { remoteMethods } from './system/remotes.ts';
import { settingsMethods } from './system/settings.ts';
import { timelineMethods } from './system/timeline.ts';
import { timerMethods } from './system/timers.ts';
import { weekMethods } from './system/week.ts';
import { workflowMethods } from './workflows/methods.ts';

/** Every method that a client can call. */
export const methods = {
  ...engineMethods,
  ...engineLogMethods,
  ...idempotencyMethods,
  ...queueMethods,
  ...remoteMethods,
  ...jobMethods,
  ...searchMethods,
  ...editingMethods,
  ...turnMethods,
  ...receiptMethods,
  ...warningMethods,
  ...drainMethods,
  ...recoveryMethods,
  ...timerMethods,
  ...scheduleMethods,
  ...starterMethods,
  ...overviewMethods,
  ...attentionMethods,
  ...timelineMethods,
  ...activityMethods,
  ...idleDrainMethods,
  ...weekMethods,
  ...rehearsalMethods,
  ...batchMethods,
  ...noticeMethods,
  ...workflowMethods,
  ...backupMethods,
  ...doctorMethods,
  ...profileMethods,
  ...settingsMethods,
  ...appReportMethods,
  ...configMethods,
} satisfies MethodTable;

/** The methods that work even when the catalog cannot be opened. */
export const folderMethods = {
  'backups.list': methods['backups.list'],
  'backups.restore': methods['backups.restore'],
  doctor: methods.doctor,
  'log.list': methods['log.list'],
};

export type Method = keyof typeof methods;
export type Input<M extends Method> = z.input<(typeof methods)[M]['input']>;
export type Output<M extends Method> = z.output<(typeof methods)[M]['output']>;
export type Call = <M extends Method>(method: M, input: Input<M>) => Promise<Output<M>>;

/** These have no topics, and yet change nothing, or nothing more when they are repeated. */
const REPEATABLE: readonly Method[] = [
  'metrics',
  'doctor',
  'idempotency.limits',
  'queues.previewHours',
  'shell.check',
  'config.read',
  'config.read',
  'shell.check',
  'starters.list',
  'starters.plan',
  'activity.sources',
  'overview.seen',
  'notices.markRead',
  'app.report',
];

/** Whether a call changes something, so that only an idempotency key makes it safe to send twice. */
export function isChange(method: Method, input: unknown): boolean {
  const isDryRun = typeof input === 'object' && input !== null && 'dryRun' in input && input.dryRun === true;
  return methods[method].reads.length === 0 && !REPEATABLE.includes(method) && !isDryRun;
}

export function unwrap<M extends Method>(given: Reply): Output<M> {
  const reply = dropOwnZones(given);
  if ('error' in reply) throw new LullError(reply.error.code, reply.error.message, reply.error.hint);
  return reply.value as Output<M>;
}
