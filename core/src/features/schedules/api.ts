import { userInfo } from 'node:os';

import { tryOr, type Input, type ScheduleDetail } from '../../contract/index.ts';
import { readPath } from '../../platform/user-files/programs.ts';
import { resumedByUser } from '../../queue/events.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { readJob } from '../../queue/store/job-reader.ts';
import { expandHome } from '../../readers/paths.ts';
import { readTextFile } from '../../readers/text-file.ts';
import type { ApiHandlers, MethodOf, OwnerRuntime } from '../feature.ts';
import { warnAboutAnyJob } from '../planning/warn-about-any-job.ts';
import { HOME_STAYS } from '../warnings/env-file.ts';
import { warnAboutJobs } from '../warnings/job-warnings.ts';
import { backfill } from './backfill.ts';
import { actOnSchedules } from './bulk.ts';
import { scheduleContext, type ScheduleContext } from './context.ts';
import { addSchedule, editSchedule, pauseSchedule, removeSchedule, resumeSchedule } from './editing.ts';
import { startJob } from './firings.ts';
import { findPastRun, readHistory } from './history-reader.ts';
import { prepareTrends } from './history/trend.ts';
import { importCrontab, specOfEntry } from './import-crontab.ts';
import { checkLinks, checkNotFollowed } from './links.ts';
import { listSchedules, matchSchedules } from './listing.ts';
import { planScheduledJob } from './plan-scheduled-job.ts';
import { previewSchedule } from './preview.ts';
import { renameSchedule } from './rename.ts';
import { readSchedule } from './schedule-reader.ts';
import { requireSchedule } from './store.ts';
import { warnOfUnseenEvents } from './unseen-events.ts';
import { warnOfShownTimes } from './zone-rules.ts';

const userName = (): string => tryOr(() => userInfo().username, 'you');

async function withJobWarnings(runtime: OwnerRuntime, saved: ScheduleDetail): Promise<ScheduleDetail> {
  const found = saved.job ? await warnAboutAnyJob(runtime, saved.job, 'flag') : [];
  const shownTimes = warnOfShownTimes(saved.zone, runtime.clock.now()) ?? [];
  const unseen = await warnOfUnseenEvents(runtime, { expression: saved.cron, settings: saved.settings });
  return { ...saved, warnings: saved.warnings.concat(found, shownTimes, unseen) };
}

/** Makes a change to a schedule, unless that leaves it in a cycle or following a schedule that does not exist. */
function withLinksChecked<Result>(context: ScheduleContext, name: string, change: () => Result): Result {
  return context.catalog.transact(() => {
    const result = change();
    checkLinks(context, name, requireSchedule(context, name));
    return result;
  });
}

export function addGivenSchedule(
  runtime: OwnerRuntime,
  { name, cron, job, ...settings }: Input<'schedules.add'>,
): void {
  const context = scheduleContext(runtime);
  const given = { name, expression: cron, settings, job: planScheduledJob(context, job) };
  withLinksChecked(context, name, () => addSchedule(context, given));
}

export const scheduleHandlers: ApiHandlers<MethodOf<'schedules'>> = {
  'schedules.list': async ({ context }, listing) => {
    if (listing.sort === 'duration' || listing.sort === 'slowdown') await prepareTrends(context.catalog);
    return listSchedules(context, listing);
  },

  'schedules.match': ({ context }, filter) => matchSchedules(context, filter),

  'schedules.history': ({ context }, { name }) => readHistory(context, name),

  'schedules.pastRun': ({ context }, { id }) => findPastRun(context, id),

  'schedules.bulk': (runtime, { action, names }) => actOnSchedules(scheduleContext(runtime), action, names),

  'schedules.get': (runtime, { name }) => readSchedule(runtime.context, name),

  'schedules.add': (runtime, given) => {
    addGivenSchedule(runtime, given);
    return withJobWarnings(runtime, readSchedule(runtime.context, given.name));
  },

  'schedules.edit': async (runtime, { name, cron, job, ...settings }) => {
    const context = scheduleContext(runtime);
    const changes = { expression: cron, settings, job: job && planScheduledJob(context, job) };
    const waitingJobs = withLinksChecked(context, name, () => editSchedule(context, name, changes));
    return { ...(await withJobWarnings(runtime, readSchedule(context, name))), waitingJobs };
  },

  'schedules.rename': ({ context }, { name, to }) => {
    const warnings = renameSchedule(context, name, to);
    const renamed = readSchedule(context, to);
    return { ...renamed, warnings: [...warnings, ...renamed.warnings] };
  },

  'schedules.pause': (runtime, { name }) => {
    pauseSchedule(scheduleContext(runtime), name);
    return readSchedule(runtime.context, name);
  },

  'schedules.resume': (runtime, { name }) => {
    resumeSchedule(scheduleContext(runtime), name);
    runtime.catalog.emit(resumedByUser, undefined);
    return readSchedule(runtime.context, name);
  },

  'schedules.remove': (runtime, { name }) => {
    const schedule = readSchedule(runtime.context, name);
    checkNotFollowed(runtime.context, name);
    return { ...schedule, waitingJobs: removeSchedule(scheduleContext(runtime), name) };
  },

  'schedules.run': (runtime, { name }) => {
    const { context } = runtime;
    const id = context.catalog.transact(() => startJob(context, requireSchedule(context, name), null));
    return readJob(context, id, explainWait(runtime));
  },

  'schedules.backfill': (runtime, { name, from, to, dryRun }) =>
    backfill(scheduleContext(runtime), name, { from: Date.parse(from), to: Date.parse(to), dryRun }),

  'schedules.preview': (runtime, { cron, name, queue, hasNeedOrLock, after, count, ...settings }) =>
    previewSchedule(scheduleContext(runtime), {
      expression: cron,
      name,
      settings,
      queue,
      hasNeedOrLock,
      count,
      after: after ? Date.parse(after) : undefined,
    }),

  'schedules.import': async (runtime, { system = false, dryRun = false, ...source }) => {
    const result = importCrontab(scheduleContext(runtime), {
      text: 'text' in source ? source.text : await readTextFile('The crontab', expandHome(source.file)),
      system,
      dryRun,
      importer: { user: userName(), isProgram: await readPath() },
    });
    const jobs = result.entries.map((entry) => ({ line: entry.line, spec: specOfEntry(entry) }));
    // A crontab's variable has its warning at its own line, and needs none at each job below it.
    const found = (await warnAboutJobs(runtime, jobs, 'option')).filter(
      ({ message }) => !message.startsWith(HOME_STAYS),
    );
    const warnings = [...result.warnings, ...found];
    return { ...result, warnings: warnings.sort((a, b) => a.line - b.line) };
  },
};
