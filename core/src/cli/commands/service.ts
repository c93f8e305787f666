import { Connection } from '../../client/connection.ts';
import { webAddress } from '../../client/web-address.ts';
import { formatCommand } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { hasServiceEnded, installService, removeService } from '../../platform/service.ts';
import { systemClock } from '../../platform/system-clock.ts';
import { printable, printNote } from '../output/printing.ts';
import { awaitService } from './await-service.ts';
import type { Installation } from './installation.ts';
import type { LullCommand } from './lull-command.ts';
import { webOption, type WebFlag } from './serve.ts';

async function isServing(home: string, web: boolean): Promise<boolean> {
  const connection = await Connection.open(home);
  connection?.close();
  return connection !== null && (!web || Boolean(await webAddress(home)));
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
    if (report.started) {
      const problem = await awaitService(systemClock, {
        isServing: () => isServing(session.home, web !== undefined),
        hasEnded: () => hasServiceEnded(report.file),
        onSlow: () => printNote('Waiting for the engine to start. Ctrl-C ends only the wait.'),
      });
      const logCommand = platform.serviceManager?.logCommand ?? formatCommand(command);
      if (problem) report.warnings.unshift(`${problem} To see why: ${logCommand}`);
      report.started = problem === null;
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
