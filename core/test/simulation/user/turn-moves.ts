import { isUnfinished, SECOND, type TurnAction } from '../../../src/contract/index.ts';
import { define, specOf } from './definitions.ts';
import type { JobRecord } from './records.ts';
import { turnOf } from './turn-model.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

/** A call that fails may have taken effect, so the model allows both until it has the reply. */
async function act(simulation: UserSimulation, action: TurnAction, job: JobRecord): Promise<void> {
  const turn = turnOf(job);
  const claimBefore = job.claim?.runId;
  if (action !== 'front' && turn.isPaused !== (action === 'pause')) turn.isPaused = 'unknown';
  if (action === 'pause' && turn.mayBeForced) turn.isAtFront = false;
  turn.mayBeAhead ||= action === 'front' || action === 'start';
  turn.mayBeForced ||= action === 'start';

  const [reply] = (await simulation.call(`jobs.${action}`, { ids: [job.id] }, 'turns changed')) ?? [];
  if (!reply || !isUnfinished(job.state)) return;
  if (action !== 'front') turn.isPaused = action === 'pause';
  if (action === 'pause' && reply.paused) simulation.trace.count('runs paused by hand');
  if (action === 'front') turn.isAtFront = job.claim?.runId === claimBefore;
  if (action === 'start' && reply.state === 'running')
    Object.assign(turn, { mayBeForced: false, forcedRunId: reply.runId });
}

async function actOnAny(simulation: UserSimulation, action: TurnAction): Promise<void> {
  const { random, model } = simulation;
  const own = model.jobs.filter(({ tags }) => tags.length > 0);
  const likely = own.filter(
    ({ state, turn }) => isUnfinished(state) && (action !== 'resume' || turn?.isPaused),
  );
  const job = random.pickAny(random.chance(0.9) ? likely : own);
  if (job) await act(simulation, action, job);
}

/** Fills a queue, since jobs seldom wait for a slot otherwise, and acts on the running job or the last. */
async function actInFullQueue(simulation: UserSimulation): Promise<void> {
  const { random, model, machine } = simulation;
  const added: JobRecord[] = [];
  for (const more of [{ needs: [], isLong: true as const }, { needs: [] }, {}]) {
    const spec = specOf(simulation, define(simulation, { queue: 'narrow', ...more }));
    const job = model.records.jobs.get((await simulation.call('jobs.add', spec))?.id ?? 0);
    if (job) added.push(job);
  }
  await machine.clock.advance(SECOND);
  const action = random.pick(['front', 'start', 'pause'] as const);
  const job = added.at(action === 'pause' ? 0 : -1);
  if (job) await act(simulation, action, job);
}

async function addPaused(simulation: UserSimulation): Promise<void> {
  const added = await simulation.call('jobs.add', {
    ...specOf(simulation, define(simulation)),
    paused: true,
  });
  const job = added && simulation.model.records.jobs.get(added.id);
  if (!job) return;
  turnOf(job).isPaused = true;
  if (simulation.random.chance(0.5)) await act(simulation, 'front', job);
}

/** It goes by what Lull shows, since a job may have been added paused by a call that failed. */
export async function resumeAll(simulation: UserSimulation): Promise<void> {
  for (const job of simulation.model.jobs.filter(({ state }) => isUnfinished(state)))
    if ((await simulation.read('jobs.get', { id: job.id })).pausedByUser)
      await act(simulation, 'resume', job);
}

export const TURN_MOVES: UserMove[] = [
  ...(['front', 'start', 'pause', 'resume'] as const).map((action): UserMove => [
    3,
    (simulation) => actOnAny(simulation, action),
  ]),
  [6, actInFullQueue],
  [2, addPaused],
];
