import { Option } from 'commander';
import {
  describeDelivery,
  FORMAT_WORDS,
  formatCount,
  formatTime,
  guessFormat,
  hideAddress,
  type Notice,
} from '../../contract/index.ts';
import { unlessNone } from '../input/arguments.ts';
import { readPages, type ListOptions } from '../input/listing.ts';
import { fields, printable, printNote } from '../output/printing.ts';
import { registerChannels } from './channels.ts';
import type { LullCommand } from './lull-command.ts';

function describe({ at, title, items, more, read, deliveries }: Notice): string {
  const undelivered = deliveries.filter(({ state }) => state !== 'delivered').map(describeDelivery);
  const unlisted = more > 0 ? [`and ${formatCount(more)} more`] : [];
  const lines = [...items.map(({ text }) => text), ...unlisted, ...undelivered];
  return [`${formatTime(at)}  ${title}${read ? '' : '  (new)'}`, ...lines.map((line) => `  ${line}`)]
    .map(printable)
    .join('\n');
}

export function registerNotices(program: LullCommand): void {
  const notices = program
    .command('notices')
    .description('list notices, and set where they are sent')
    .option('--mark-read', 'mark them as read')
    .limitOptions()
    .examples(
      'lull notices --mark-read',
      'lull notices add phone https://ntfy.sh/my-secret-topic',
      'lull notices test',
    );
  notices.handle<ListOptions & { markRead?: boolean }>(async ({ session, options, printResult }) => {
    const found = await readPages(options, (paging) => session.call('notices.list', paging));
    if (options.markRead && found[0]) await session.call('notices.markRead', { upToId: found[0].id });
    printResult(found, () => found.map(describe).join('\n\n') || 'There are no notices.');
  });

  const set = notices
    .command('set')
    .description('show or change where notices are sent')
    .option('--webhook <url>', 'POST each notice as JSON to this address, or none')
    .option(
      '--command <shell-line>',
      'run this for each notice, with LULL_NOTICE_TITLE and LULL_NOTICE_BODY, or none',
    )
    .option('--link <url>', 'link alerts to the web console at this host and port, or none')
    .addOption(
      new Option('--desktop <switch>', 'show notices as desktop notifications').choices(['on', 'off']),
    )
    .examples(`lull notices set --command 'echo "$LULL_NOTICE_BODY" | mail -s "$LULL_NOTICE_TITLE" root'`);
  set.handle<{ webhook?: string; command?: string; desktop?: string; link?: string }>(
    async ({ session, options, printResult }) => {
      const desktop = options.desktop === undefined ? undefined : options.desktop === 'on';
      const settings = await session.call('notices.configure', {
        desktop,
        webhook: unlessNone(options.webhook),
        command: unlessNone(options.command),
        link: unlessNone(options.link),
        path: process.env.PATH,
      });
      printResult(settings, () =>
        fields([
          ['Desktop', settings.desktop ? 'on' : 'off'],
          ['Webhook', settings.webhook ? hideAddress(settings.webhook) : 'none'],
          ['Command', settings.command ?? 'none'],
          ['Link', settings.link ?? 'none'],
        ]),
      );
      const format = guessFormat(options.webhook ?? '');
      // Slack reads the `text` of the webhook's JSON.
      if (format !== 'json' && format !== 'slack')
        printNote(
          `${FORMAT_WORDS[format]} does not read this webhook's JSON. Use: lull notices add NAME URL`,
        );
    },
  );

  registerChannels(notices);
}
