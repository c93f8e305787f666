import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { Connection } from '../../client/connection.ts';
import { webAddress } from '../../client/web-address.ts';
import { formatCommand } from '../../contract/index.ts';
import { hasServiceEnded, installService, removeService } from '../../platform/service.ts';
import { act } from '../action.ts';
import { withExamples } from '../arguments.ts';
import type { Installation } from '../installation.ts';
import { note, plain } from '../printing.ts';
import { webOption, type WebFlag } from './serve.ts';

const GIVE_UP_MS = 30_000;
const LOOK_AGAIN_MS = 200;

/** The manager returns as soon as the process exists, which is before it serves or has failed to. */
async function comesUp(home: string, web: boolean): Promise<boolean> {
  for (const startedAt = performance.now(); performance.now() - startedAt < GIVE_UP_MS;) {
    if (hasServiceEnded()) return false;
    const connection = await Connection.open(home);
    connection?.close();
    if (connection && (!web || (await webAddress(home)))) return true;
    await sleep(LOOK_AGAIN_MS);
  }
  return false;
}

export function registerService(program: Command, installation: Installation): void {
  const service = program.command('service').description('have the engine start with the machine');
  withExamples(service, 'lull service install --web', 'lull service remove');

  const install = service
    .command('install')
    .summary('write and start a systemd user unit or a launchd agent')
    .description(
      'Write and start a systemd user unit or a launchd agent that runs lull serve. On Linux it also turns on lingering, so that it runs with nobody logged in.',
    )
    .addOption(webOption());
  act<WebFlag>(
    withExamples(install, 'lull service install'),
    async ({ session, options: { web }, answer }) => {
      // A folder that cannot be used is refused here, where someone reads it.
      await session.call('status', {});
      const flags = web === undefined ? [] : web === true ? ['--web'] : ['--web', String(web)];
      const command = [...installation.command, 'serve', '--home', session.home, '--standby', ...flags];
      const report = installService({ command, home: session.home });
      if (report.started && !(await comesUp(session.home, web !== undefined))) {
        report.started = false;
        const look = process.platform === 'linux' ? 'journalctl --user -u lull' : formatCommand(command);
        report.warnings.unshift(`It did not come up. To see why: ${look}`);
      }
      const address = flags.length > 0 && report.started ? " For the console's address: lull open" : '';
      answer(report, () =>
        plain(`Wrote ${report.file}${report.started ? ', and started it' : ''}.${address}`),
      );
      report.warnings.forEach(note);
    },
  );

  const remove = service.command('remove').description('stop and remove it; running commands go on');
  act(withExamples(remove, 'lull service remove'), ({ session, answer }) => {
    const report = removeService(session.home);
    answer(report, () => (report.removed ? plain(`Removed ${report.file}.`) : 'No service is installed.'));
    report.warnings.forEach(note);
  });
}
