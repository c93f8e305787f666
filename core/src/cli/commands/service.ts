import type { Command } from 'commander';
import { installService, removeService } from '../../os/service.ts';
import { act } from '../action.ts';
import { withExamples } from '../arguments.ts';
import type { Installation } from '../installation.ts';
import { note, plain } from '../printing.ts';
import { webOption, type WebFlag } from './serve.ts';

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
      const address = flags.length > 0 ? " For the console's address: lull open" : '';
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
