import { Option } from 'commander';
import { describeJob, plural, type Job, type StopMode } from '../../contract/index.ts';
import { findLogoutWarning } from '../../platform/logout.ts';
import { printable, printNote } from '../output/printing.ts';
import type { Session } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

export const STOP_NOTES: Record<StopMode, (jobs: string) => string> = {
  leave: (jobs) => `${jobs} in progress. Commands keep running, and the next engine adopts them.`,
  wait: (jobs) =>
    `Waiting for ${jobs} to finish. To stop now and leave commands running: lull stop. To end them: lull stop --interrupt`,
  interrupt: (jobs) => `Interrupting ${jobs}, to run again later.`,
};

export async function warnOfLogout(): Promise<void> {
  const warning = await findLogoutWarning(process.env);
  if (warning) printNote(`${warning.message} ${warning.hint}`);
}

/** A stop ends the pauses that a queue's rules made, but not these, which can last for ever. */
function isHeldUp({ pauseReason, waitReason }: Job): boolean {
  return [pauseReason, waitReason].some(
    (reason) => reason === 'job-paused' || reason === 'need' || reason === 'mount',
  );
}

/** Until the engine has stopped, names each job that is held up. */
async function nameHeldJobs(session: Session): Promise<void> {
  const engine = { hasStopped: false };
  const stopped = session.disconnected().then(() => (engine.hasStopped = true));
  let named: number[] = [];
  while (!engine.hasStopped && session.hasEngine) {
    const held = (await session.call('jobs.list', { states: ['running'] })).items.filter(isHeldUp);
    for (const job of held.filter(({ id }) => !named.includes(id)))
      printNote(printable(`Job ${job.id} (${job.name}): ${describeJob(job)}.`));
    named = held.map(({ id }) => id);
    await Promise.race([stopped, session.changed()]);
  }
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
    // Taken first, since a later call may connect to the next engine.
    const stopped = session.disconnected();
    // A listing that fails as the engine closes must not fail the stop.
    if (result.running > 0 && mode === 'wait') await nameHeldJobs(session).catch(() => {});
    await stopped;
    printResult(result, () =>
      result.engine ? `Stopped the ${result.engine.host} engine.` : 'No engine is running.',
    );
  });
}
