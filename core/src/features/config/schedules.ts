import { dirname, resolve } from 'node:path';
import {
  describeError,
  isRefusal,
  SCHEDULE_SETTINGS,
  type JobSpec,
  type ScheduleSettings,
} from '../../contract/index.ts';
import { JOB_KEYS, readJobKeys } from '../../readers/job-keys.ts';
import type { LocatedYaml, Path } from '../../readers/located-yaml.ts';
import { keysOf, readOptionKeys } from '../../readers/option-keys.ts';
import { expandHome } from '../../readers/paths.ts';
import { readTextFile } from '../../readers/text-file.ts';
import type { OwnerRuntime } from '../feature.ts';
import { warnAboutAnyJob } from '../planning/warn-about-any-job.ts';
import { Zone } from '../schedules/calendar/zone.ts';
import { declareSchedule } from '../schedules/declared.ts';
import { folderOfJob, pauseSchedule, removeSchedule, resumeSchedule } from '../schedules/editing.ts';
import { checkLinks, checkNotFollowed } from '../schedules/links.ts';
import { planScheduledJob } from '../schedules/plan-scheduled-job.ts';
import { findSchedule, selectSchedules, setScheduleSource, type ScheduleRow } from '../schedules/store.ts';
import { parseTiming } from '../schedules/timings/kinds.ts';
import { normalizeTimings } from '../schedules/timings/stored.ts';
import { warnAboutTimings } from '../schedules/timings/warnings.ts';
import { warnOfUnseenEvents } from '../schedules/unseen-events.ts';
import type { Applying } from './applying.ts';
import {
  entriesOf,
  readDeclared,
  withoutBlanks,
  writeJob,
  writeOptions,
  type ConfigLocation,
  type Declared,
  type Entry,
} from './entries.ts';

export const ACTION_KEYS = ['run', 'http', 'workflow', 'batch'];
const SCHEDULE_KEYS = ['cron', ...ACTION_KEYS, ...keysOf(SCHEDULE_SETTINGS), ...JOB_KEYS, 'name', 'paused'];

export type DeclaredSchedule = Declared & { expression: string; settings: ScheduleSettings; spec: JobSpec };

async function readWorkflow(
  yaml: LocatedYaml,
  value: unknown,
  path: Path,
  folder: string,
): Promise<JobSpec['workflow']> {
  if (typeof value !== 'string') {
    const { text = '', fileName } = yaml.map(value, path, ['text', 'fileName']);
    return {
      text: yaml.text(text, [...path, 'text']) ?? '',
      fileName: yaml.text(fileName, [...path, 'fileName']),
    };
  }
  try {
    return { text: await readTextFile('The workflow', resolve(folder, expandHome(value))), fileName: value };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return yaml.addProblem(path, describeError(error));
  }
}

export async function readSchedule(
  yaml: LocatedYaml,
  name: string,
  value: unknown,
  { file, path: searchPath }: ConfigLocation,
): Promise<DeclaredSchedule[]> {
  const path: [string, string] = ['schedules', name];
  const problemsBefore = yaml.problems.length;
  const given = entriesOf(yaml, value, path, SCHEDULE_KEYS);
  const actions = ACTION_KEYS.filter((key) => key in given);
  if (yaml.problems.length === problemsBefore) {
    if (given.cron === undefined)
      yaml.addProblem(path, `Schedule "${name}" needs a cron, as in: cron: "0 2 * * *"`);
    if (actions.length !== 1)
      yaml.addProblem(path, `Schedule "${name}" needs exactly one of: ${ACTION_KEYS.join(', ')}.`);
  }

  const declared = readDeclared(yaml, 'schedule', path, given);
  const expression = yaml.text(given.cron, [...path, 'cron'], (text) => parseTiming(text).expression);
  const settings = readOptionKeys(yaml, SCHEDULE_SETTINGS, given, path);
  for (const text of settings.or ?? []) yaml.at([...path, 'or'], () => parseTiming(text));
  yaml.at([...path, 'tz'], () => settings.tz && Zone.named(settings.tz));
  const spec = readJobKeys(yaml, given, path, { cwd: dirname(file), path: searchPath });
  const rest = {
    name: yaml.text(given.name, [...path, 'name']),
    batch: yaml.text(given.batch, [...path, 'batch']),
    workflow:
      given.workflow === undefined
        ? undefined
        : await readWorkflow(yaml, given.workflow, [...path, 'workflow'], dirname(file)),
  };
  return expression && spec && yaml.problems.length === problemsBefore
    ? [{ ...declared, expression, settings, spec: { ...spec, ...rest } }]
    : [];
}

export function writeSchedule({ expression, settings, spec, state }: ScheduleRow): Entry {
  return withoutBlanks({
    cron: expression,
    ...writeOptions(SCHEDULE_SETTINGS, settings),
    ...(spec !== null && writeJob(JSON.parse(spec) as JobSpec)),
    paused: state === 'paused' || undefined,
  });
}

function declare(applying: Applying, { name, spec, paused, ...timed }: DeclaredSchedule): void {
  const { expression, settings } = normalizeTimings(timed, folderOfJob(spec));
  const { context } = applying;
  const job = planScheduledJob(context, spec);
  applying.warn('schedule', name, warnAboutTimings(timed));

  const other = findSchedule(context, name);
  const source = applying.ownerFor({ type: 'schedule', name }, other?.source);
  if (other && source !== null && other.source !== source) {
    const state = paused === undefined ? other.state : paused ? 'paused' : 'active';
    const wanted = writeSchedule({ ...other, expression, settings, state, spec: JSON.stringify(job.spec) });
    if (!applying.takeOver({ type: 'schedule', name }, other.source, writeSchedule(other), wanted)) return;
    setScheduleSource(context, other.id, source);
  }
  const { updatedJobs } = declareSchedule(context, source, { name, expression, settings, job });
  applying.setWaitingJobs('schedule', name, updatedJobs);
  const isPaused = findSchedule(context, name)?.state === 'paused';
  if (paused !== undefined && paused !== isPaused) (paused ? pauseSchedule : resumeSchedule)(context, name);
}

export function declareSchedules(applying: Applying, schedules: DeclaredSchedule[]): void {
  for (const schedule of schedules)
    applying.yaml.at(['schedules', schedule.name], () => declare(applying, schedule));
}

export function removeUndeclaredSchedules(applying: Applying, schedules: DeclaredSchedule[]): void {
  const { context, yaml } = applying;
  const declared = new Set(schedules.map(({ name }) => name));
  const removed = selectSchedules(context, 'true ORDER BY id').filter(
    ({ name, source }) => !declared.has(name) && applying.removes({ type: 'schedule', name }, source),
  );
  for (const { name } of removed) applying.setWaitingJobs('schedule', name, removeSchedule(context, name));
  for (const { name } of removed) yaml.at(['schedules'], () => checkNotFollowed(context, name));
  // Only now, so that a schedule can follow one that is further down the file.
  for (const schedule of yaml.problems.length === 0 ? schedules : [])
    yaml.at(['schedules', schedule.name], () => checkLinks(context, schedule.name, schedule));
}

export async function warnAboutSchedule(
  runtime: OwnerRuntime,
  schedule: DeclaredSchedule,
): Promise<string[]> {
  return [
    ...(await warnAboutAnyJob(runtime, schedule.spec, 'key')),
    ...(await warnOfUnseenEvents(runtime, schedule)),
  ];
}
