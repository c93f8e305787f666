import { Option } from 'commander';
import { formatRequest, formatTime, type Notice } from '../../contract/index.ts';
import { unlessNone } from '../input/arguments.ts';
import { readPages, type ListOptions } from '../input/listing.ts';
import { fields, printable } from '../output/printing.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

function describe({ at, title, items, read }: Notice): string {
  return [`${formatTime(at)}  ${title}${read ? '' : '  (new)'}`, ...items.map(({ text }) => `  ${text}`)]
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
      'lull notices set --webhook https://example.com/hook',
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
    .addOption(
      new Option('--desktop <switch>', 'show notices as desktop notifications').choices(['on', 'off']),
    )
    .examples(`lull notices set --command 'echo "$LULL_NOTICE_BODY" | mail -s "$LULL_NOTICE_TITLE" root'`);
  set.handle<{ webhook?: string; command?: string; desktop?: string }>(
    async ({ session, options, printResult }) => {
      const desktop = options.desktop === undefined ? undefined : options.desktop === 'on';
      const settings = await session.call('notices.configure', {
        desktop,
        webhook: unlessNone(options.webhook),
        command: unlessNone(options.command),
      });
      printResult(settings, () =>
        fields([
          ['Desktop', settings.desktop ? 'on' : 'off'],
          ['Webhook', settings.webhook ? formatRequest({ method: 'POST', url: settings.webhook }) : 'none'],
          ['Command', settings.command ?? 'none'],
        ]),
      );
    },
  );

  const test = notices.command('test').description('send a test notice').examples('lull notices test');
  test.handle(async ({ session, printResult }) => {
    const notice = await session.call('notices.test', {});
    printResult(notice, () => 'Sent a test notice. Its deliveries are jobs: lull jobs --search notice');
    noteIfNoEngine(session);
  });
}
