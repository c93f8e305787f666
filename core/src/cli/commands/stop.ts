import { Option } from 'commander';
import { plural, type StopMode } from '../../contract/index.ts';
import { findLogoutWarning } from '../../platform/logout.ts';
import { printNote } from '../output/printing.ts';
import type { LullCommand } from './lull-command.ts';

export const STOP_NOTES: Record<StopMode, (jobs: string) => string> = {
  leave: (jobs) => `${jobs} in progress. Commands keep running, and the next engine adopts them.`,
  wait: (jobs) => `Waiting for ${jobs} to finish.`,
  interrupt: (jobs) => `Interrupting ${jobs}, to run again later.`,
};

export async function warnOfLogout(): Promise<void> {
  const warning = await findLogoutWarning(process.env);
  if (warning) printNote(`${warning.message} ${warning.hint}`);
}

export function registerStop(program: LullCommand): void {
  const stop = program
    .command('stop')
    .description('stop the engine; by default, running commands keep running')
    .addOption(new Option('--wait', 'let running jobs finish first').conflicts('interrupt'))
    .option('--interrupt', 'end running jobs and requeue them, without using an attempt')
    .examples('lull stop', 'lull stop --wait');
  stop.handle<{ wait?: boolean; interrupt?: boolean }>(async ({ session, options, printResult }) => {
    const mode = options.wait ? 'wait' : options.interrupt ? 'interrupt' : 'leave';
    const result = await session.call('engine.stop', { running: mode });
    if (result.running > 0) printNote(STOP_NOTES[mode](plural(result.running, 'job')));
    if (result.running > 0 && mode === 'leave') await warnOfLogout();
    await session.disconnected();
    printResult(result, () =>
      result.engine ? `Stopped the ${result.engine.host} engine.` : 'No engine is running.',
    );
  });
}
