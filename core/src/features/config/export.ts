import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { Document, isScalar, visit } from 'yaml';
import { exactDuration, formatBytes, LIMITS, type JobSpec, type Output } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { DEFAULT_QUEUE, type QueueRow } from '../../queue/queue-row.ts';
import { listQueues } from '../../queue/store/queues.ts';
import { selectSchedules, type ScheduleRow } from '../schedules/store.ts';
import { POLICY_KEYS, QUEUE_KEYS, queueDefaults, type Keys } from './keys.ts';

/** A queue or schedule as a file has it. */
export type Entry = Record<string, unknown>;

function withoutBlanks(entry: Entry): Entry {
  const isBlank = (value: unknown): boolean =>
    value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => !isBlank(value)));
}

function writeKeys<Settings>(keys: Keys<Settings>, settings: Settings, defaults?: Settings): Entry {
  return Object.fromEntries(
    Object.entries(keys).flatMap(([key, { field, write }]) => {
      const value = settings[field] ?? null;
      return value === null || value === defaults?.[field] ? [] : [[key, write(value as never)]];
    }),
  );
}

/** With `~`, the file also fits a machine on which the user has another name. */
function portable(path: string): string {
  return `${path}${sep}`.startsWith(`${homedir()}${sep}`) ? `~${path.slice(homedir().length)}` : path;
}

function writeJob({ command, http, workflow, ...spec }: JobSpec): Entry {
  const { headers, ...request } = http ?? {};
  return {
    run: command,
    http: http && withoutBlanks({ ...request, header: headers?.map(([name, value]) => `${name}: ${value}`) }),
    batch: spec.batch,
    workflow:
      workflow &&
      withoutBlanks({ fileName: workflow.fileName && basename(workflow.fileName), text: workflow.text }),
    name: spec.name,
    queue: spec.queue === DEFAULT_QUEUE ? undefined : spec.queue,
    priority: spec.priority,
    attempts: spec.attempts,
    backoff: exactDuration(spec.backoffMs) || undefined,
    timeout: exactDuration(spec.timeoutMs) || undefined,
    onCrash: spec.onCrash,
    cwd: portable(spec.cwd ?? '~'),
    env: spec.env,
    envFile: spec.envFile && portable(spec.envFile),
    needs: spec.needs,
    shell: spec.shell,
    stdin: spec.stdin,
  };
}

export function writeQueue(queue: QueueRow): Entry {
  const settings = { ...queue, onAc: queue.onAc === 1, keepAwake: queue.keepAwake === 1 };
  return {
    ...writeKeys(QUEUE_KEYS, settings, queueDefaults(queue.name) as typeof settings),
    ...(queue.paused && { paused: true }),
  };
}

export function writeSchedule({ expression, settings, spec, state }: ScheduleRow): Entry {
  return withoutBlanks({
    cron: expression,
    ...writeKeys(POLICY_KEYS, settings),
    ...(spec !== null && writeJob(JSON.parse(spec) as JobSpec)),
    paused: state === 'paused' || undefined,
  });
}

/**
 * Unquoted, a no-break space is read as one that a web page put in, a line of spaces as an indent, and a line in a
 * list that ends with a colon as a key.
 */
function needsQuotes(text: string, inList: boolean): boolean {
  return /\u00A0|^[ \t]+$/m.test(text) || (inList && text.includes('\n'));
}

function toYaml(config: object): string {
  const document = new Document(config, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_place, { key, value }) {
      if (isScalar(key) && key.value === 'cron' && isScalar(value)) value.type = 'QUOTE_DOUBLE';
      // Unquoted, this key would merge its value into the map.
      if (isScalar(key) && key.value === '<<') key.type = 'QUOTE_DOUBLE';
    },
    Scalar(place, scalar) {
      if (needsQuotes(String(scalar.value), typeof place === 'number')) scalar.type = 'QUOTE_DOUBLE';
    },
    Seq(_place, list) {
      list.flow = true;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true });
}

export function exportConfig(context: QueueContext): Output<'config.export'> {
  const all = selectSchedules(context, 'true ORDER BY name');
  const queues = listQueues(context)
    .map((queue) => [queue.name, writeQueue(queue)] as const)
    .filter(([name, entry]) => Object.keys(entry).length > 0 || (name !== DEFAULT_QUEUE && name !== 'idle'));
  const schedules = all
    .filter(({ spec }) => spec !== null)
    .map((row) => [row.name, writeSchedule(row)] as const);
  const config = { queues: Object.fromEntries(queues), schedules: Object.fromEntries(schedules) };
  const warnings = [
    ...all
      .filter(({ spec }) => spec === null)
      .map(({ name }) => `Schedule "${name}" is left out: it starts a task defined in code.`),
    ...schedules
      .filter(([, { batch }]) => batch !== undefined)
      .map(
        ([name]) => `Schedule "${name}" repeats a batch. On another machine, first make that with: lull each`,
      ),
  ];
  const text = toYaml(config);
  if (Buffer.byteLength(text) > LIMITS.fileBytes)
    warnings.push(
      `This is larger than ${formatBytes(LIMITS.fileBytes)}. Split it into several files to apply it.`,
    );
  return { text, config, warnings };
}
