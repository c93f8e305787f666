import { dirname, resolve } from 'node:path';
import {
  describeError,
  isSettingsChannel,
  newChannel,
  plural,
  STAND_IN,
  SWITCH,
  variablesIn,
  type Input,
} from '../../contract/index.ts';
import { BRIEFLY } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { readEnvFile } from '../../readers/env-file.ts';
import type { LocatedYaml } from '../../readers/located-yaml.ts';
import { expandHome } from '../../readers/paths.ts';
import { standInFor } from '../../tasks/secret-addresses.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { OwnerRuntime } from '../feature.ts';
import { readChannelSources, setChannelSource } from '../notices/channel-sources.ts';
import {
  findChannel,
  readChannels,
  removeChannel,
  requireChannel,
  setChannel,
  type ChannelRow,
} from '../notices/channels.ts';
import type { Applying } from './applying.ts';
import { entriesOf, withoutBlanks, withTilde, type ConfigLocation, type Entry } from './entries.ts';

export type DeclaredChannel = Input<'notices.addChannel'>;

const CHANNEL_KEYS = ['url', 'format', 'tail', 'envFile'];

/** A channel is an address, or a map with a `url`. */
export function readChannel(
  yaml: LocatedYaml,
  name: string,
  value: unknown,
  { file }: ConfigLocation,
): DeclaredChannel[] {
  const path = ['channels', name];
  const problemsBefore = yaml.problems.length;
  const given = typeof value === 'string' ? { url: value } : entriesOf(yaml, value, path, CHANNEL_KEYS);
  if (!given.url && yaml.problems.length === problemsBefore)
    yaml.addProblem(path, 'A channel needs a name and an address, as in: phone: https://ntfy.sh/TOPIC');
  const fields = {
    name,
    url: yaml.text(given.url, [...path, 'url']),
    format: yaml.text(given.format, [...path, 'format']),
    tail: yaml.text(given.tail, [...path, 'tail'], (text) => SWITCH.parse(text)),
    envFile: yaml.text(
      given.envFile,
      [...path, 'envFile'],
      (text) => text && resolve(dirname(file), expandHome(text)),
    ),
  };
  if (yaml.problems.length > problemsBefore) return [];

  const { data, error } = newChannel.safeParse(fields);
  for (const { path: within, message } of error?.issues ?? []) {
    const key = String(within[0]);
    if (key === 'name') yaml.addProblem(path, `A channel's name ${message}.`);
    else if (key !== 'format') yaml.addProblem([...path, key], `"${key}" ${message}.`);
    else
      yaml.addProblem(
        [...path, key],
        `"format" must be one of ${newChannel.shape.format.unwrap().options.join(', ')}.`,
      );
  }
  return data ? [data] : [];
}

/** The format is always written, since the part of the address that tells it may be hidden. */
export function writeChannel({ target, format, tail, envFile }: ChannelRow): Entry {
  return withoutBlanks({
    url: standInFor(target),
    format,
    tail: tail ? undefined : false,
    envFile: envFile && withTilde(envFile),
  });
}

/** The webhook and the command of the notice settings are no part of a config. */
export function listConfigChannels({ catalog }: QueueContext): ChannelRow[] {
  return readChannels(catalog).filter(({ name }) => !isSettingsChannel(name));
}

function declare(applying: Applying, channel: DeclaredChannel, owner: string | null): void {
  const { catalog } = applying.context;
  const { name } = channel;
  const before = findChannel(catalog, name);
  // The rest of an export must still set up another machine.
  if (!before && STAND_IN.test(channel.url))
    return applying.warn('channel', name, [
      'It is left out, and gets no notices, since the file does not have its whole address.',
    ]);
  // Only saving tells the format. If the channel differs and is another's, the whole file is undone.
  setChannel(catalog, channel);
  const source = applying.ownerFor({ type: 'channel', name }, owner);
  if (before && owner !== source) {
    const wanted = writeChannel(requireChannel(catalog, name));
    if (!applying.takeOver({ type: 'channel', name }, owner, writeChannel(before), wanted)) return;
  }
  setChannelSource(catalog, name, source);
}

export function declareChannels(applying: Applying, channels: DeclaredChannel[]): void {
  const sources = readChannelSources(applying.context.catalog);
  for (const channel of channels)
    applying.yaml.at(['channels', channel.name], () =>
      declare(applying, channel, sources.get(channel.name) ?? null),
    );
}

export function removeUndeclaredChannels(applying: Applying, channels: DeclaredChannel[]): void {
  const { catalog } = applying.context;
  for (const [name, owner] of readChannelSources(catalog)) {
    if (
      channels.some((channel) => channel.name === name) ||
      !applying.removes({ type: 'channel', name }, owner)
    )
      continue;
    const dropped = removeChannel(catalog, name);
    if (dropped > 0)
      applying.warn('channel', name, [`${plural(dropped, 'notice')} that waited for it will not be sent.`]);
  }
}

/** Its variables are read for each notice, which is a late time to learn that one is missing. */
export async function warnAboutChannel(
  runtime: OwnerRuntime,
  { url, envFile }: DeclaredChannel,
): Promise<string[]> {
  const names = variablesIn(url);
  if (names.length === 0) return [];
  let fromFile: Record<string, string>;
  try {
    fromFile = await readEnvFile(envFile, BRIEFLY);
  } catch (error) {
    return [describeError(error)];
  }
  if (names.every((name) => name in fromFile)) return [];
  const login = await runtime.get(BuiltInTasks).login.read(runtime.clock.now());
  const fix = envFile ? `Add it to ${envFile}.` : 'Put it in a file, and name that with "envFile".';
  return names
    .filter((name) => !(name in fromFile || name in login))
    .map((name) => `Its address names the variable ${name}, which is not set. ${fix}`);
}
