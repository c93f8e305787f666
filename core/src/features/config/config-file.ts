import { formatBytes, LIMITS, type ConfigItem } from '../../contract/index.ts';
import type { LocatedYaml } from '../../readers/located-yaml.ts';
import { readBatch, type DeclaredBatch } from './batches.ts';
import { readChannel, type DeclaredChannel } from './channels.ts';
import { entriesOf, SECTIONS, type ConfigLocation, type Entry } from './entries.ts';
import type { LiveEdit } from './live-edit.ts';
import { readQueue, type DeclaredQueue } from './queues.ts';
import { readSchedule, type DeclaredSchedule } from './schedules.ts';

export interface Config {
  queues: DeclaredQueue[];
  channels: DeclaredChannel[];
  batches: DeclaredBatch[];
  schedules: DeclaredSchedule[];
  /** Also those of the batches that have a mistake. */
  batchNames: string[];
}

/** A key at the top that Lull ignores, as Compose does. It is a place for an anchor. */
export const EXTENSION_KEY = /^x-/;

function readRoot(yaml: LocatedYaml): Entry {
  const { root } = yaml;
  const isMap = typeof root === 'object' && root !== null && !Array.isArray(root);
  const own = isMap
    ? Object.fromEntries(Object.entries(root).filter(([key]) => !EXTENSION_KEY.test(key)))
    : root;
  return entriesOf(yaml, own, [], [...Object.values(SECTIONS), '$schema']);
}

/** Whatever has a mistake is left out of the result, and is added to the problems of `yaml`. Of an edit, only the edited entries are read. */
export async function readConfig(
  yaml: LocatedYaml,
  location: ConfigLocation,
  edit?: LiveEdit,
): Promise<Config> {
  const config: Config = { queues: [], schedules: [], batches: [], channels: [], batchNames: [] };
  if (yaml.problems.length > 0) return config;
  const root = readRoot(yaml);
  // A truncated file must not remove every schedule and its ledger.
  if (Object.keys(root).length === 0 && yaml.problems.length === 0)
    yaml.addProblem(
      [],
      'The file declares nothing. To remove all that it has declared, write: schedules: {}',
    );
  const section = (type: ConfigItem['type']): [string, unknown][] =>
    Object.entries(entriesOf(yaml, root[SECTIONS[type]], [SECTIONS[type]])).filter(
      ([name]) => !edit || edit.isEdited({ type, name }),
    );

  config.queues = section('queue').map(([name, value]) => readQueue(yaml, name, value));
  config.channels = section('channel').flatMap(([name, value]) => readChannel(yaml, name, value, location));
  const batches = section('batch');
  config.batchNames = batches.map(([name]) => name);
  config.batches = batches.flatMap(([name, value]) => readBatch(yaml, name, value, location));
  let { length } = yaml;
  for (const [name, value] of section('schedule')) {
    const [schedule] = await readSchedule(yaml, name, value, location);
    if (!schedule) continue;
    if ((length += schedule.spec.workflow?.text.length ?? 0) > LIMITS.expandedLength) {
      yaml.addProblem(
        ['schedules', name],
        `With the workflows that it names, the file has more than ${formatBytes(LIMITS.expandedLength)} of text. Split it into several files.`,
      );
      break;
    }
    config.schedules.push(schedule);
  }
  return config;
}
