import {
  describeContinued,
  describeDrain,
  describePausedByUser,
  drainSize,
  formatRelative,
  LullError,
  toIso,
  type Drain,
  type Input,
  type Recovery,
} from '../../contract/index.ts';
import type { Host } from '../../host/host.ts';
import { leaveStartingFolder } from '../../platform/starting-folder.ts';
import { surviveTerminal } from '../../platform/terminal.ts';
import { duration, wholeNumber } from '../input/arguments.ts';
import { adviseOnHalt } from '../output/batch-changes.ts';
import { printable, printNote } from '../output/printing.ts';
import { ProgressLine } from '../output/progress-line.ts';
import type { Session } from '../session/session.ts';
import { reportRecovery, reportStillRunning } from './drain-recovery.ts';
import type { LullCommand } from './lull-command.ts';

const INTERRUPTED_EXIT = 130;

type DrainFlags = { queue?: string; maxJobs?: number; for?: number; strict?: boolean };

/** Unless an engine is running, starts a host that runs only the jobs of a drain. */
async function ensureHost(session: Session): Promise<{ host: Host; recovery: Recovery } | null> {
  if (session.hasEngine) return null;
  const { Host } = await import('../../host/host.ts');
  leaveStartingFolder();
  const reached = await Host.startOrConnect({ home: session.home, kind: 'headless', serves: false });
  if ('connection' in reached) {
    session.attach(reached.connection);
    return null;
  }
  return reached;
}

async function watch(session: Session, started: Drain, progress: ProgressLine): Promise<Drain> {
  let named = 0;
  let namedAsPaused: number[] = [];
  for (; ; await session.changed()) {
    const drains = await session.call('drains.list', {});
    const drain = drains.find(({ id, startedAt }) => id === started.id && startedAt === started.startedAt);
    if (!drain) {
      const hint = 'No job is lost. To continue, run lull drain again.';
      throw new LullError('unavailable', 'The engine stopped during the drain.', hint);
    }
    if (drain.endedAt) return drain;
    const { finished, running, continued = [], waitingFor = 'a slot' } = drain;
    if (continued.length > named) progress.printNote(describeContinued(continued.slice(named)));
    named = continued.length;
    const newlyPaused = drain.pausedJobs?.filter((id) => !namedAsPaused.includes(id)) ?? [];
    if (newlyPaused.length > 0)
      progress.printNote(
        `${describePausedByUser(newlyPaused)} To go on: lull job resume ${newlyPaused.join(' ')}`,
      );
    namedAsPaused = drain.pausedJobs ?? [];
    progress.update(
      finished,
      drainSize(drain),
      running > 0 ? `${running} running` : `waiting for ${waitingFor}`,
    );
  }
}

/** The first Ctrl-C stops the drain, and the second stops waiting for it. */
async function drainAndWatch(
  session: Session,
  input: Input<'drains.start'>,
  host: Host | null,
): Promise<Drain> {
  const started = await session.call('drains.start', input);
  const progress = new ProgressLine();
  let signals = 0;
  const onSignal = (): void => {
    if (++signals === 1) {
      progress.printNote('Stopping once the running jobs finish. Press Ctrl-C again to leave them running.');
      session.call('drains.stop', { id: started.id }).catch(() => {});
    } else void Promise.allSettled([host?.stop('leave')]).then(() => process.exit(INTERRUPTED_EXIT));
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  try {
    return await watch(session, started, progress);
  } finally {
    progress.end();
  }
}

export function registerDrain(program: LullCommand): void {
  const command = program
    .command('drain')
    .summary('run ready jobs now, including those of manual queues')
    .description(
      'Run ready jobs now, with or without an engine. When a limit is reached, no more jobs start, and running jobs finish.',
    )
    .option('--queue <queue>', 'only this queue')
    .option('--max-jobs <n>', 'start or continue at most this many jobs', wholeNumber(0))
    .option('--for <duration>', 'start no job after this long', duration)
    .option('--strict', 'exit 1 if a job fails for good')
    .examples('lull drain', 'lull drain --queue photos --max-jobs 50', 'lull drain --for 30m');

  command.handle<DrainFlags>(async ({ session, options, printResult }) => {
    const { queue, maxJobs } = options;
    const since = toIso(Date.now());
    surviveTerminal();
    const { host = null, recovery } = (await ensureHost(session)) ?? {};
    try {
      const adopted = recovery ? await reportRecovery(session, recovery) : [];
      const { report, error } = await drainAndWatch(session, { queue, maxJobs, forMs: options.for }, host);
      if (!report) throw new LullError('unavailable', error ?? 'The drain failed.');
      const later = !report.moreToDo && report.nextReadyAt;
      const next = later ? ` The next job is ready ${formatRelative(later, Date.now())}.` : '';
      printResult(report, () => describeDrain(report) + next);
      for (const { name } of report.pausedQueues ?? [])
        printNote(`To resume queue "${name}": lull queue resume ${name}`);
      for (const { name } of report.haltedBatches ?? [])
        printNote(printable(adviseOnHalt(await session.call('batches.get', { name }))));
      await reportStillRunning(session, adopted);
      if (!options.strict) return;
      // The report leaves out a job that the recovery failed, and one whose workflow timed out.
      const { failed } = await session.call('jobs.count', { queue, states: ['failed'], since });
      if (failed + report.failed + report.abandoned > 0) process.exitCode = 1;
    } finally {
      await host?.stopWhenDrained();
    }
  });
}
