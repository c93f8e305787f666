// What the kinds of thing in a config file share: how one is read, written and compared.
import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  isPath,
  JOB_OPTIONS,
  jobOptionsFor,
  listOptions,
  SWITCH,
  type ConfigChange,
  type JobSpec,
  type OptionTable,
} from '../../contract/index.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { checkName } from '../../queue/store/queues.ts';
import type { LocatedYaml, Path } from '../../readers/located-yaml.ts';

/** A queue, schedule, batch or channel as it is written in a file. */
export type Entry = Record<string, unknown>;

/** The key at the top of a file under which each kind is declared. */
export const SECTIONS = {
  queue: 'queues',
  schedule: 'schedules',
  batch: 'batches',
  channel: 'channels',
} as const;

export interface Declared {
  name: string;
  /** Undefined leaves it as it is. */
  paused: boolean | undefined;
}

/** The config file's path, and the PATH of the process that applies it. */
export interface ConfigLocation {
  file: string;
  path?: string | undefined;
}

/** A key with nothing after it is an empty map. */
export function entriesOf(yaml: LocatedYaml, value: unknown, path: Path, keys?: string[]): Entry {
  return value === undefined || value === null || value === '' ? {} : yaml.map(value, path, keys);
}

export function readDeclared(
  yaml: LocatedYaml,
  what: ConfigChange['type'],
  path: [section: string, name: string],
  given: Entry,
): Declared {
  const [, name] = path;
  yaml.at(path, () => checkName(what, name));
  return {
    name,
    paused: yaml.text(given.paused, [...path, 'paused'], (text) => SWITCH.parse(text) === true),
  };
}

export function withoutBlanks(entry: Entry): Entry {
  const isBlank = (value: unknown): boolean =>
    value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => !isBlank(value)));
}

/** With `~`, the file also works on a machine where the user has another name. */
export function withTilde(path: string): string {
  return `${path}${sep}`.startsWith(`${homedir()}${sep}`) ? `~${path.slice(homedir().length)}` : path;
}

/** The values that differ from their defaults, under their keys in a file. */
export function writeOptions(table: OptionTable, values: Entry, defaults: Entry = {}): Entry {
  return Object.fromEntries(
    listOptions(table).flatMap(({ field, key, type }) => {
      const stored = values[field] ?? null;
      // SQLite stores a switch as 0 or 1.
      const value = type.shape === 'switch' && stored !== null ? Boolean(stored) : stored;
      if (value === null || value === defaults[field]) return [];
      return [[key, isPath(type) ? withTilde(value as string) : type.toFile(value)]];
    }),
  );
}

export function writeJob({ command, http, batch, workflow, ...options }: JobSpec): Entry {
  return {
    run: command,
    http: http && withoutBlanks({ url: http.url, ...writeOptions(jobOptionsFor(['request']), http) }),
    batch,
    workflow:
      workflow &&
      withoutBlanks({ fileName: workflow.fileName && basename(workflow.fileName), text: workflow.text }),
    // Without a cwd, the job would run in the folder of the file that is applied.
    ...writeOptions(JOB_OPTIONS, { ...options, cwd: options.cwd ?? '~' }, { queue: DEFAULT_QUEUE }),
  };
}

function show(value: unknown): string | null {
  return value === undefined ? null : typeof value === 'string' ? value : JSON.stringify(value);
}

export function differingKeys(before: Entry = {}, after: Entry = {}): ConfigChange['keys'] {
  return Object.keys({ ...after, ...before })
    .filter((key) => !isDeepStrictEqual(before[key], after[key]))
    .map((key) => ({ key, from: show(before[key]), to: show(after[key]) }));
}
