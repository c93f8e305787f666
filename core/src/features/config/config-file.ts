import { dirname, resolve } from 'node:path';
import {
  describeError,
  formatBytes,
  isRefusal,
  LIMITS,
  type JobSpec,
  type QueueSettings,
  type ScheduleSettings,
} from '../../contract/index.ts';
import { readTextFile } from '../../readers/text-file.ts';
import { checkName } from '../../queue/store/queues.ts';
import { parseTiming } from '../schedules/timings/kinds.ts';
import { JOB_KEYS, readJobKeys } from '../../readers/job-keys.ts';
import type { LocatedYaml, Path } from '../../readers/located-yaml.ts';
import { expandHome } from '../../readers/paths.ts';
import { POLICY_KEYS, QUEUE_KEYS, queueDefaults, readSwitch, type Keys } from './keys.ts';

const ACTIONS = ['run', 'http', 'workflow', 'batch'];

interface Declared {
  name: string;
  /** Left as it is, unless given. */
  paused: boolean | undefined;
}

export interface Config {
  queues: (Declared & { settings: QueueSettings })[];
  schedules: (Declared & { expression: string; settings: ScheduleSettings; spec: JobSpec })[];
}

/** Where the file is, and the PATH that it is applied from. */
export interface Origin {
  file: string;
  path?: string | undefined;
}

/** A key with nothing after it is an empty map. */
function entriesOf(yaml: LocatedYaml, value: unknown, path: Path, keys?: string[]): Record<string, unknown> {
  return value === undefined || value === null || value === '' ? {} : yaml.map(value, path, keys);
}

function readKeys<Settings>(
  yaml: LocatedYaml,
  keys: Keys<Settings>,
  given: Record<string, unknown>,
  path: Path,
): Settings {
  return Object.fromEntries(
    Object.entries(keys)
      .map(([key, { field, read }]) => [field, yaml.text(given[key], [...path, key], read)])
      .filter(([, value]) => value !== undefined),
  ) as Settings;
}

function readDeclared(
  yaml: LocatedYaml,
  what: string,
  name: string,
  given: Record<string, unknown>,
): Declared {
  yaml.at([`${what}s`, name], () => checkName(what, name));
  return { name, paused: yaml.text(given.paused, [`${what}s`, name, 'paused'], readSwitch) };
}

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
    return yaml.complain(path, describeError(error));
  }
}

async function readSchedule(
  yaml: LocatedYaml,
  name: string,
  value: unknown,
  { file, path: searchPath }: Origin,
): Promise<Config['schedules']> {
  const path = ['schedules', name];
  const problemsBefore = yaml.problems.length;
  const given = entriesOf(yaml, value, path, [
    'cron',
    ...ACTIONS,
    ...Object.keys(POLICY_KEYS),
    ...JOB_KEYS,
    'name',
    'paused',
  ]);
  const actions = ACTIONS.filter((key) => key in given);
  if (yaml.problems.length === problemsBefore) {
    if (given.cron === undefined)
      yaml.complain(path, `Schedule "${name}" needs a cron, as in: cron: "0 2 * * *"`);
    if (actions.length !== 1)
      yaml.complain(path, `Schedule "${name}" needs exactly one of: ${ACTIONS.join(', ')}.`);
  }

  const declared = readDeclared(yaml, 'schedule', name, given);
  const expression = yaml.text(given.cron, [...path, 'cron'], (text) => parseTiming(text).expression);
  const settings = readKeys<ScheduleSettings>(yaml, POLICY_KEYS, given, path);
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

/** What has a mistake is left out, and is among the problems of `yaml`. */
export async function readConfig(yaml: LocatedYaml, origin: Origin): Promise<Config> {
  const config: Config = { queues: [], schedules: [] };
  if (yaml.problems.length > 0) return config;
  const root = entriesOf(yaml, yaml.root, [], ['queues', 'schedules', '$schema']);
  // A file that was cut short must not remove every schedule with its ledger.
  if (Object.keys(root).length === 0 && yaml.problems.length === 0)
    yaml.complain([], 'The file declares nothing. To remove all that it has declared, write: schedules: {}');

  for (const [name, value] of Object.entries(entriesOf(yaml, root.queues, ['queues']))) {
    const path = ['queues', name];
    const given = entriesOf(yaml, value, path, [...Object.keys(QUEUE_KEYS), 'paused']);
    const settings = { ...queueDefaults(name), ...readKeys<QueueSettings>(yaml, QUEUE_KEYS, given, path) };
    config.queues.push({ ...readDeclared(yaml, 'queue', name, given), settings });
  }
  let { length } = yaml;
  for (const [name, value] of Object.entries(entriesOf(yaml, root.schedules, ['schedules']))) {
    const [schedule] = await readSchedule(yaml, name, value, origin);
    if (!schedule) continue;
    if ((length += schedule.spec.workflow?.text.length ?? 0) > LIMITS.expandedLength) {
      yaml.complain(
        ['schedules', name],
        `With the workflows that it names, the file has more than ${formatBytes(LIMITS.expandedLength)} of text. Split it into several files.`,
      );
      break;
    }
    config.schedules.push(schedule);
  }
  return config;
}
