import { diffSpecs, isUnfinished, type JobChanges } from '../../../src/contract/index.ts';
import { define, specOf } from './definitions.ts';
import { findTag, type Definition, type JobRecord } from './records.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

/** A command that the user added by itself. */
const isOwnCommand = ({ tags, sourceId, isWorkflow, isStep, file }: JobRecord): boolean =>
  tags.length > 0 && sourceId === null && !isWorkflow && !isStep && !file;

/** Now and then only the command changes, and the engine must keep all the rest. */
function invent(
  simulation: UserSimulation,
  job: JobRecord,
): { tag: string; changes: JobChanges } | undefined {
  const earlier = simulation.model.definitions.get(findTag(simulation.observer.payload(job.id)) ?? '');
  if (!earlier) return undefined;
  const { tag: _tag, ...rest } = earlier;
  const kept: Partial<Definition> = simulation.random.chance(0.5) ? { ...rest, sourceId: null } : {};
  const later = define(simulation, kept);
  return { tag: later.tag, changes: diffSpecs(specOf(simulation, earlier), specOf(simulation, later)) };
}

/** Mostly of a waiting job, which may start at any moment. Until the user has the answer, either command may run. */
async function edit(simulation: UserSimulation): Promise<void> {
  const { random, model, observer, trace } = simulation;
  const wantsWaiting = random.chance(0.8);
  const job = random.pickAny(
    model.jobs.filter(
      (each) => isOwnCommand(each) && (wantsWaiting ? each.state === 'pending' : isUnfinished(each.state)),
    ),
  );
  const given = job && invent(simulation, job);
  if (!job || !given) return;
  const wasRunning = job.state === 'running' && job.claim;
  job.tags.push(given.tag);
  const edited = await simulation.call('jobs.edit', { id: job.id, changes: given.changes }, 'jobs edited');
  if (job.pruned) return;
  const stored = findTag(observer.payload(job.id)) ?? '';
  if (edited && stored !== given.tag)
    trace.fail(
      'a change reaches the work that waits',
      `Job ${job.id} has ${stored} after an edit to ${given.tag}.`,
    );
  if (stored === given.tag && job.state === 'running' && job.claim === wasRunning)
    trace.fail(
      'a change reaches the work that waits',
      `Job ${job.id} was edited while it ran ${job.tags[0]}.`,
    );
  job.tags = [stored];
}

async function copy(simulation: UserSimulation): Promise<void> {
  const job = simulation.random.pickAny(simulation.model.jobs.filter(isOwnCommand));
  const given = job && invent(simulation, job);
  if (job && given) await simulation.call('jobs.copy', { id: job.id, changes: given.changes }, 'jobs copied');
}

export const EDIT_MOVES: UserMove[] = [
  [4, edit],
  [2, copy],
];
