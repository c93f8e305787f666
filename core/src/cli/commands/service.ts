import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '../../client/connection.ts';
import { webAddress } from '../../client/web-address.ts';
import { formatCommand } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { hasServiceEnded, installService, removeService } from '../../platform/service.ts';
import { systemClock } from '../../platform/system-clock.ts';
import { startStopwatch } from '../../timers/clock.ts';
import { printable, printNote } from '../output/printing.ts';
import type { Installation } from './installation.ts';
import type { LullCommand } from './lull-command.ts';
import { webOption, type WebFlag } from './serve.ts';

const TIMEOUT_MS = 30_000;
const POLL_MS = 200;

/** The service manager returns as soon as the process exists, before the engine has started or failed. */
async function waitUntilServing(file: string, home: string, web: boolean): Promise<boolean> {
  for (const elapsedMs = startStopwatch(systemClock); elapsedMs() < TIMEOUT_MS;) {
    if (hasServiceEnded(file)) return false;
    const connection = await Connection.open(home);
    connection?.close();
    if (connection && (!web || (await webAddress(home)))) return true;
    await sleep(POLL_MS);
  }
  return false;
}

export function registerService(program: LullCommand, installation: Installation): void {
  const service = program
    .command('service')
    .description('have the engine start with the machine')
    .examples('lull service install --web', 'lull service remove');

  const install = service
    .command('install')
    .summary('write and start a systemd user unit or a launchd agent')
    .description(
      'Write and start a systemd user unit or a launchd agent that runs lull serve. On Linux it also turns on lingering, so that it runs with nobody logged in.',
    )
    .addOption(webOption())
    .examples('lull service install');
  install.handle<WebFlag>(async ({ session, options: { web }, printResult }) => {
    // Report an unusable data folder now, or the error would appear only in the service's log.
    await session.call('status', {});
    const flags = web === undefined ? [] : web === true ? ['--web'] : ['--web', String(web)];
    const command = [...installation.command, 'serve', '--home', session.home, '--standby', ...flags];
    const report = installService({ command, home: session.home });
    if (report.started && !(await waitUntilServing(report.file, session.home, web !== undefined))) {
      report.started = false;
      const logCommand = platform.serviceManager?.logCommand ?? formatCommand(command);
      report.warnings.unshift(`The engine did not start. To see why: ${logCommand}`);
    }
    const address = flags.length > 0 && report.started ? " For the console's address: lull open" : '';
    printResult(report, () =>
      printable(`Wrote ${report.file}${report.started ? ', and started it' : ''}.${address}`),
    );
    report.warnings.forEach(printNote);
  });

  const remove = service
    .command('remove')
    .description('stop and remove it; running commands go on')
    .examples('lull service remove');
  remove.handle(({ session, printResult }) => {
    const report = removeService(session.home);
    printResult(report, () =>
      report.removed ? printable(`Removed ${report.file}.`) : 'No service is installed.',
    );
    report.warnings.forEach(printNote);
  });
}
