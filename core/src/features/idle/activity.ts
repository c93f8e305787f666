import { plural, toIso, type Activity } from '../../contract/index.ts';
import { remoteStateOf } from '../../queue/context.ts';
import { listPausedRuns } from '../../queue/runtime/paused-runs.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { countHandedOver, listRoutes } from '../../queue/store/handovers.ts';
import { tallyQueue } from '../../queue/store/tally.ts';
import type { IdleMonitor } from './idle-monitor.ts';
import { readPause } from './pause.ts';
import { formatPauseEnd } from './holds.ts';

function describeActivity(
  { context, runner, stopping }: Runtime,
  monitor: IdleMonitor,
  pausedUntil: number | null,
): Pick<Activity, 'type' | 'text'> {
  const working = runner.runs.filter((run) => !run.paused).length;
  const routes = listRoutes(context);
  const handedOver = routes.reduce((sum, route) => sum + countHandedOver(context, route), 0);
  const running =
    [
      working > 0 && `Running ${plural(working, 'job')}`,
      handedOver > 0 && `${plural(handedOver, 'job')} handed over`,
    ]
      .filter(Boolean)
      .join(', ') || null;
  const unreachable = routes.find((route) => remoteStateOf(context, route) === 'down');
  const [hold] = monitor.holds
    .filter(({ type }) => type !== 'paused')
    // Hours can be closed all day, and must not hide a wait that the user can do something about.
    .sort((a, b) => Number(a.type === 'closed') - Number(b.type === 'closed'));
  const lapses = runner.runs.flatMap((run) => (run.paused && run.pauses.get('need')) || []);
  const { pending, paused } = tallyQueue(context);
  const byHand = paused - runner.runs.filter((run) => run.paused && !run.pauses.has('user')).length;
  const lapsed = [
    lapses[0] && `${plural(lapses.length, 'job')} paused, waiting for ${lapses[0].words}`,
    byHand > 0 && `${plural(byHand, 'job')} paused by hand`,
  ]
    .filter(Boolean)
    .join('. ');
  const afterRunning = (rest?: string): string => [running, lapsed, rest].filter(Boolean).join('. ');

  if (stopping.aborted)
    return {
      type: running ? 'running' : 'waiting',
      text: ['Stopping', afterRunning()].filter(Boolean).join('. '),
    };
  if (pausedUntil !== null)
    return {
      type: 'paused',
      text: afterRunning(`Paused until ${formatPauseEnd(pausedUntil, context.now())}`),
    };
  // The fault comes first, because a narrow status bar cuts off the end of the text.
  if (unreachable)
    return {
      type: 'unknown',
      text: [`Queue "${unreachable.queue}" cannot reach Redis`, running].filter(Boolean).join('. '),
    };
  if (hold)
    return {
      type: running ? 'running' : hold.type === 'unknown' ? 'unknown' : 'waiting',
      text: afterRunning(`Waiting for ${hold.words}`),
    };
  if (running) return { type: 'running', text: afterRunning() };
  // A paused run keeps its slot, which already explains the wait.
  const namesPending = pending > 0 && !runner.runs.some((run) => run.paused);
  const text = afterRunning(namesPending ? `${plural(pending, 'job')} waiting` : undefined);
  return text ? { type: 'waiting', text } : { type: 'resting', text: 'Nothing to do' };
}

export function readActivity(runtime: Runtime, monitor: IdleMonitor, hosted: boolean): Activity {
  const pausedUntil = readPause(runtime.context);
  const paused = Map.groupBy(listPausedRuns(runtime), (run) => run.queue);
  return {
    ...(hosted
      ? describeActivity(runtime, monitor, pausedUntil)
      : { type: 'off', text: 'No engine is running' }),
    pausedUntil: toIso(pausedUntil),
    keepingAwake: monitor.keepingAwake,
    keepAwakeRefusal: monitor.keepAwakeRefusal,
    yielded: [...paused].map(([queue, runs]) => ({ queue, jobs: runs.length })),
    idle: monitor.readings.idle,
    power: monitor.readings.power,
  };
}
