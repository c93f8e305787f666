import { webAddress } from '../../client/web-address.ts';
import { formatConsoleAddress, LullError, parseConsoleAddress } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { openApp, PLACE_FLAG, type OpenResult } from '../../platform/open-app.ts';
import type { Installation } from './installation.ts';
import type { LullCommand } from './lull-command.ts';

const MESSAGES: Record<OpenResult, string> = {
  opened: 'Opened the app.',
  running: 'The app is already running, and was asked to show its window.',
  starting: 'The app is running, but has not opened its window yet.',
};

export function registerOpen(program: LullCommand, { app }: Installation): void {
  const open = program
    .command('open')
    .description("open the app, or with no desktop print the web console's address")
    .argument('[place]', 'a place in the console, such as schedules/backup')
    .option('--web', 'print the address, also on a desktop')
    .examples('lull open', "lull open 'queues?state=failed'");
  open.handle<{ web?: boolean }>(async ({ session, args: [place], options, printResult }) => {
    const fragment = place ? formatConsoleAddress(parseConsoleAddress(place)) : '';
    if (app && platform.hasDisplay(process.env) && !options.web) {
      const result = await openApp([
        ...app,
        `--home=${session.home}`,
        ...(fragment ? [PLACE_FLAG + fragment] : []),
      ]);
      return printResult({ url: null }, () => MESSAGES[result]);
    }
    const url = await webAddress(session.home);
    if (!url) {
      const hint = 'Start the engine with: lull serve --web, or as a service: lull service install --web';
      throw new LullError('unavailable', 'The console is not being served.', hint);
    }
    printResult({ url: url + fragment }, () => url + fragment);
  });
}
