import type { Channel } from '../../contract/index.ts';
import { clip } from '../../tasks/output/tail.ts';
import type { NoticeWithTails } from './notices.ts';
import { BODY_LINES } from './wording.ts';

/** A notice as it is sent. `link` leads to its place in the web console. */
export type Alert = NoticeWithTails & { link?: string | undefined };

/** The body of a POST, and what a service needs beside it. */
export interface Message {
  body: string;
  type: string;
  headers?: [string, string][];
  query?: Record<string, string>;
}

/** A line of a notice's body, with the output that belongs to it. */
interface Entry {
  text: string;
  tail: string;
}

const DISCORD_CHARACTERS = 2000;
const DISCORD_SUPPRESS_EMBEDS = 4;
/** Slack splits a longer text into several messages. */
const SLACK_CHARACTERS = 4000;
/** ntfy makes an attachment of 4,096 bytes or more, and its push services take about 4,000 with all other fields. */
const NTFY_BYTES = 3500;
/** Teams takes 28 KB, counted in UTF-16. */
const TEAMS_CHARACTERS = 12_000;
/** From this priority on, Gotify's Android app makes a sound. */
const GOTIFY_PRIORITY = 5;

const LONGEST_PART = 4000;
const SHORTEST_PART = 20;

const asJson = (value: object): Message => ({ body: JSON.stringify(value), type: 'application/json' });

/** Keeps the end, where a failure is usually explained. */
function shortenTail(tail: string, length: number): string {
  if (tail.length <= length) return tail;
  const end = tail.slice(-length - 1);
  return end.includes('\n')
    ? end.slice(end.indexOf('\n') + 1)
    : clip(tail.slice(tail.lastIndexOf('\n') + 1), length);
}

/** Shortens the entries until their text fits. It is measured after escaping, and no escape is cut in two. */
function fit(notice: Alert, render: (entries: Entry[]) => string, fits: (text: string) => boolean): string {
  for (let length = LONGEST_PART; ; length = Math.floor(length * 0.8)) {
    const text = render(
      notice.body.split('\n').map((line, index) => {
        const [text, tail] = [clip(line, length), (index < BODY_LINES && notice.tails[index]) || ''];
        // The text already ends with a tail that has only one line.
        return { text, tail: text.endsWith(` · ${tail}`) ? '' : shortenTail(tail, length) };
      }),
    );
    if (fits(text) || length < SHORTEST_PART) return text.toWellFormed();
  }
}

const toLines = (entries: Entry[]): string =>
  entries.map(({ text, tail }) => (tail ? `${text}\n${tail.replace(/^/gm, '│ ')}` : text)).join('\n');

const withLink = (text: string, link: string | undefined): string => (link ? `${text}\n${link}` : text);

function toDiscord(title: string, entries: Entry[]): string {
  const escape = (text: string): string => text.replace(/[\\*_~`|<>[\]#-]/g, '\\$&');
  // Nothing can be escaped in a code block, so a zero-width space keeps backticks from closing it.
  const block = (tail: string): string => `\n\`\`\`\n${tail.replace(/`(?=`)/g, '`\u200b')}\n\`\`\``;
  return [`**${title}**`, ...entries.map(({ text, tail }) => escape(text) + (tail && block(tail)))].join(
    '\n',
  );
}

const escapeForSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function toCard({ title, link }: Alert, entries: Entry[]): string {
  // A TextBlock would be read as Markdown, and a TextRun is not.
  const line = (text: string, style: object = {}, spacing = 'Small'): object => ({
    type: 'RichTextBlock',
    spacing,
    inlines: [{ type: 'TextRun', text, ...style }],
  });
  const output = (text: string): object => line(text, { fontType: 'Monospace', size: 'Small' }, 'None');
  const body = [
    line(title, { weight: 'Bolder', size: 'Medium' }),
    ...entries.flatMap(({ text, tail }) => [line(text), ...(tail ? tail.split('\n').map(output) : [])]),
  ];
  const actions = link && [{ type: 'Action.OpenUrl', title: 'Open in Lull', url: link }];
  const content = { type: 'AdaptiveCard', version: '1.2', body, actions, msteams: { width: 'Full' } };
  const attachment = { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content };
  return JSON.stringify({ type: 'message', attachments: [attachment] });
}

function toJson({ id, at, title, body, items, more, tails, link }: Alert): Message {
  const explained = items.map((item, index) => (tails[index] ? { ...item, tail: tails[index] } : item));
  // `text` is the field that many chat services read.
  const text = withLink(`${title}\n${body}`, link);
  return asJson({ id, at, title, body, text, items: explained, ...(more > 0 && { more }), link });
}

const WRITERS: Record<Channel['format'], (notice: Alert) => Message> = {
  json: toJson,
  webhook: toJson,
  command: toJson,
  discord: (notice) => ({
    ...asJson({
      content: fit(
        notice,
        (entries) => withLink(toDiscord(notice.title, entries), notice.link && `<${notice.link}>`),
        ({ length }) => length <= DISCORD_CHARACTERS,
      ),
      allowed_mentions: { parse: [] },
      flags: DISCORD_SUPPRESS_EMBEDS,
    }),
    // Otherwise Discord reports no error for a message that it did not save.
    query: { wait: 'true' },
  }),
  slack: (notice) =>
    asJson({
      text: fit(
        notice,
        (entries) => escapeForSlack(withLink(`${notice.title}\n${toLines(entries)}`, notice.link)),
        ({ length }) => length <= SLACK_CHARACTERS,
      ),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
  ntfy: (notice) => ({
    body: fit(
      notice,
      toLines,
      (text) => Buffer.byteLength(JSON.stringify(withLink(text, notice.link))) <= NTFY_BYTES,
    ),
    type: 'text/plain; charset=utf-8',
    headers: [
      ['X-Title', notice.title],
      ...(notice.link ? [['X-Click', notice.link] as [string, string]] : []),
    ],
  }),
  gotify: (notice) =>
    asJson({
      title: notice.title,
      message: fit(notice, toLines, () => true),
      priority: GOTIFY_PRIORITY,
      extras: {
        'client::display': { contentType: 'text/plain' },
        ...(notice.link && { 'client::notification': { click: { url: notice.link } } }),
      },
    }),
  teams: (notice) => ({
    body: fit(
      notice,
      (entries) => toCard(notice, entries),
      ({ length }) => length <= TEAMS_CHARACTERS,
    ),
    type: 'application/json',
  }),
};

/** A notice in the form that a channel takes, within that service's limits. */
export function writeMessage(format: Channel['format'], notice: Alert): Message {
  return WRITERS[format](notice);
}
