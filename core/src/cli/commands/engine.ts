import { Option, type Command } from 'commander';
import {
  describeCause,
  formatMissed,
  formatTime,
  REASON_WORDS,
  type MissedRange,
  type Recovery,
  describeRecovery,
  LullError,
  plural,
  unwrap,
  type StopMode,
} from '../../contract/index.ts';
import type { Host } from '../../host/host.ts';
import { surviveTerminal } from '../../os/terminal.ts';
import { act } from '../action.ts';
import { withExamples } from '../arguments.ts';
import { note, plain } from '../printing.ts';
import type { Session } from '../session.ts';

const STOP_NOTES: Record<StopMode, (jobs: string) => string> = {
  leave: (jobs) => `${jobs} in progress. Commands run on, and the next engine adopts them.`,
  wait: (jobs) => `Waiting for ${jobs} to finish.`,
  interrupt: (jobs) => `Interrupting ${jobs}, to run again later.`,
};

function noteMissed(range: MissedRange): void {
  const what = `Schedule "${range.schedule}" missed ${formatMissed(range)} from ${formatTime(range.first)}.`;
  note(`${what} ${REASON_WORDS[range.reason]}. ${describeCause(range.cause)}.`);
}

/** Waits for an engine that is about to leave. Null when a signal ends the wait. */
async function takeFolder(
  session: Session,
  signalled: Promise<unknown>,
): Promise<{ host: Host; recovery: Recovery } | null> {
  const { Host } = await import('../../host/host.ts');
  for (;;) {
    const reached = await Host.reach({ home: session.home, kind: 'headless', onMissed: noteMissed });
    if ('host' in reached) return reached;
    session.attach(reached.connection);
    const { engine } = await session.call('status', {});
    if (engine?.mode === 'serving') {
      const message = `An engine is already running for ${session.home} (${engine.host}, process ${engine.pid}).`;
      throw new LullError('unavailable', message, 'Use it, or first: lull stop');
    }
    if (engine) note(`Process ${engine.pid} is ${engine.mode}. Lull starts when that has ended.`);
    if (await Promise.race([session.engineGone(), signalled.then(() => true)])) return null;
  }
}

export function registerEngine(program: Command): void {
  const serve = program
    .command('serve')
    .summary('run the engine without a window')
    .description(
      'Run the engine until Ctrl-C or lull stop. Running commands outlive it, and the next engine adopts them.',
    );
  act(withExamples(serve, 'lull serve', 'lull serve --home /srv/lull'), async ({ session, answer }) => {
    surviveTerminal();
    const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
    const reached = await takeFolder(session, signalled);
    if (!reached) return;
    const { host, recovery } = reached;
    const status = unwrap<'status'>(await host.api('status', {}));
    const running = `Lull is running for ${status.home}, as process ${process.pid}. Ctrl-C stops it.`;
    answer(status, () => `${plain(running)}\n${plain(describeRecovery(recovery))}`);
    await Promise.race([signalled, host.stopped]);
    if (host.runningJobs > 0) note(STOP_NOTES.leave(plural(host.runningJobs, 'job')));
    await host.stop('leave');
  });

  const stop = program
    .command('stop')
    .description('stop the engine; running commands go on unless you say otherwise')
    .addOption(new Option('--wait', 'let running jobs finish first').conflicts('interrupt'))
    .option('--interrupt', 'end running jobs and put them back, at no attempt');
  withExamples(stop, 'lull stop', 'lull stop --wait');
  act<{ wait?: boolean; interrupt?: boolean }>(stop, async ({ session, options, answer }) => {
    const mode = options.wait ? 'wait' : options.interrupt ? 'interrupt' : 'leave';
    const result = await session.call('engine.stop', { running: mode });
    if (result.running > 0) note(STOP_NOTES[mode](plural(result.running, 'job')));
    await session.engineGone();
    answer(result, () =>
      result.engine ? `Stopped the ${result.engine.host} engine.` : 'No engine is running.',
    );
  });
}
