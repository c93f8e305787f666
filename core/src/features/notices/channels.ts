import type { Catalog } from '../../catalog/catalog.ts';
import { readSetting, writeSetting } from '../../catalog/settings.ts';
import {
  describeAddress,
  didYouMean,
  guessFormat,
  hideAddress,
  LullError,
  plural,
  SETTINGS_CHANNELS,
  STAND_IN,
  toIso,
  type Channel,
  type ChannelFormat,
  type Input,
  type NoticeSettings,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { standInFor } from '../../tasks/secret-addresses.ts';
import { countWaiting, giveUpWaiting } from './deliveries.ts';
import { channelSet } from './events.ts';

export interface ChannelRow {
  name: string;
  format: Channel['format'];
  /** The whole address, which is a secret, or the command's shell line. */
  target: string;
  path: string | null;
  envFile: string | null;
  tail: number;
  deliveredAt: number | null;
  error: string | null;
}

const SELECT =
  'SELECT name, format, target, path, env_file AS envFile, tail, delivered_at AS deliveredAt, error FROM notice_channels';

// What is known of a channel's health holds only for the same address and format.
const SAVE = `
  INSERT INTO notice_channels (name, format, target, path, env_file, tail)
  VALUES (:name, :format, :target, :path, :envFile, :tail)
  ON CONFLICT DO UPDATE SET format = :format, target = :target, path = coalesce(:path, path), env_file = :envFile,
    tail = :tail,
    error = iif(target = :target AND format = :format, error, NULL),
    delivered_at = iif(target = :target AND format = :format, delivered_at, NULL)`;

export function readChannels(catalog: Catalog): ChannelRow[] {
  return catalog.sql<ChannelRow>(`${SELECT} ORDER BY name`).all();
}

export function findChannel(catalog: Catalog, name: string): ChannelRow | undefined {
  return catalog.sql<ChannelRow>(`${SELECT} WHERE name = ?`).get(name);
}

export function requireChannel(catalog: Catalog, name: string): ChannelRow {
  const row = findChannel(catalog, name);
  if (row) return row;
  const names = readChannels(catalog).map((each) => each.name);
  const shown = name.includes('://') ? hideAddress(name) : name;
  const hint = `${didYouMean(name, names)}To list them: lull notices channels`;
  throw new LullError('not-found', `There is no channel named "${shown}".`, hint);
}

export function toChannel({ catalog, now }: QueueContext, row: ChannelRow): Channel {
  const { name, format, target, tail, error, deliveredAt } = row;
  return {
    name,
    format,
    address: format === 'command' ? null : describeAddress(target),
    tail: tail === 1,
    error,
    deliveredAt: deliveredAt === null ? null : toIso(Math.min(deliveredAt, now())),
    waiting: countWaiting(catalog, name),
  };
}

export function listChannels(context: QueueContext): Channel[] {
  return readChannels(context.catalog).map((row) => toChannel(context, row));
}

/** The channels whose latest attempt failed, each with a sentence that does not name it. */
export function listFailingChannels(context: QueueContext): { name: string; message: string }[] {
  return listChannels(context).flatMap(({ name, error, waiting }) => {
    const more = waiting > 0 ? ` ${plural(waiting, 'notice is', 'notices are')} still to be sent.` : '';
    return error === null ? [] : { name, message: `Notices do not reach this channel. ${error}${more}` };
  });
}

/** Notices that wait for a channel of that name go to the new address. */
function saveChannel(catalog: Catalog, row: Omit<ChannelRow, 'deliveredAt' | 'error'>): void {
  catalog.transact(() => {
    catalog.sql(SAVE).run(row);
    catalog.mark('notices');
  });
}

/** These two servers show a page at their root, which is an easy address to paste by mistake. */
function checkAddress(format: ChannelFormat, { pathname }: URL): void {
  if (format === 'ntfy' && !/\/[^/]+$/.test(pathname))
    throw new LullError('invalid', 'The address names no ntfy topic.', 'Its form is https://ntfy.sh/TOPIC');
  if (format === 'gotify' && !pathname.endsWith('/message'))
    throw new LullError(
      'invalid',
      "The address is not Gotify's for messages.",
      'Its form is https://HOST/message?token=TOKEN',
    );
}

function chooseFormat(address: string, given: ChannelFormat | undefined): ChannelFormat {
  const url = URL.parse(address);
  const format = given ?? (url && guessFormat(address));
  if (!format)
    throw new LullError(
      'invalid',
      'No format can be guessed from an address in a variable.',
      'Give its format.',
    );
  if (url) checkAddress(format, url);
  return format;
}

/** Adds or replaces a channel. The stand-in of the address that it has keeps that address. */
export function setChannel(
  catalog: Catalog,
  { name, url, format, tail = true, envFile }: Input<'notices.addChannel'>,
): void {
  const stored = findChannel(catalog, name)?.target;
  const target = stored !== undefined && standInFor(stored) === url ? stored : url;
  if (STAND_IN.test(target)) {
    const message = `The address ${describeAddress(url)} is hidden, and channel "${name}" does not have it here.`;
    throw new LullError('invalid', message, 'Give the whole address.');
  }
  const row = { name, target, path: null, envFile: envFile ?? null, tail: Number(tail) };
  saveChannel(catalog, { ...row, format: chooseFormat(target, format) });
  catalog.emit(channelSet, { name });
}

/** Returns how many notices were still to be sent to it. */
export function removeChannel(catalog: Catalog, name: string): number {
  return catalog.transact(() => {
    catalog.sql('DELETE FROM notice_channels WHERE name = ?').run(name);
    catalog.mark('notices');
    return giveUpWaiting(catalog, name, 0, 'The channel was removed.');
  });
}

/** Does nothing if the channel was changed during the attempt. Returns whether it was recorded. */
export function recordHealth(
  { catalog, now }: QueueContext,
  tried: ChannelRow,
  error: string | null,
): boolean {
  const record = `
    UPDATE notice_channels SET error = :error, delivered_at = iif(:error IS NULL, :now, delivered_at)
    WHERE name = :name AND target = :target AND format = :format`;
  const { name, target, format } = tried;
  catalog.mark('notices');
  return catalog.sql(record).run({ name, target, format, error, now: now() }).changes > 0;
}

export function readNoticeSettings({ catalog }: QueueContext): NoticeSettings {
  const stored = readSetting(catalog, 'notices') as Partial<NoticeSettings> | undefined;
  return {
    desktop: stored?.desktop ?? true,
    webhook: findChannel(catalog, 'webhook')?.target ?? null,
    command: findChannel(catalog, 'command')?.target ?? null,
    link: stored?.link ?? null,
  };
}

export function configureNotices(context: QueueContext, changes: Input<'notices.configure'>): NoticeSettings {
  const { catalog } = context;
  return catalog.transact(() => {
    const stored = readNoticeSettings(context);
    const { desktop = stored.desktop, link = stored.link } = changes;
    // The path of the console's address is its token.
    writeSetting(catalog, 'notices', { desktop, link: link && new URL(link).origin });
    for (const name of SETTINGS_CHANNELS) {
      const target = changes[name];
      const path = name === 'command' ? (changes.path ?? null) : null;
      if (target === null) removeChannel(catalog, name);
      else if (target !== undefined)
        saveChannel(catalog, { name, format: name, target, path, envFile: null, tail: 0 });
    }
    catalog.mark('notices');
    return readNoticeSettings(context);
  });
}
