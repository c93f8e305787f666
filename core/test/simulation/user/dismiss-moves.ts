import { dismissalOf, type Attention } from '../../../src/contract/index.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

/** Lets the failures that the item stands for leave the Overview, and no others. */
function release({ model }: UserSimulation, item: Attention): void {
  const schedule = model.schedules.find(({ name }) => name === item.schedule);
  const batch = model.batches.find(({ name }) => name === item.batch);
  const source = schedule ?? batch;
  if (batch) batch.dismissed = true;
  if (schedule?.latest) schedule.latest.dismissed = true;
  if (item.workflow) return;
  for (const job of model.jobs)
    if (job.state === 'failed' && job.sourceId === (source?.id ?? null)) job.dismissed = true;
}

async function dismiss(simulation: UserSimulation): Promise<void> {
  const { random, faults, trace } = simulation;
  const item = random.pickAny((await simulation.read('attention.list', {})).filter(dismissalOf));
  const dismissal = item && dismissalOf(item);
  if (!dismissal) return;
  release(simulation, item);
  const before = faults.commits;
  const reply = await simulation.call('attention.dismiss', dismissal, 'failures dismissed');
  // A job may have failed while the call was on its way.
  release(simulation, item);
  const isShown = (await simulation.read('attention.list', {})).some(
    (other) => JSON.stringify(other) === JSON.stringify(item),
  );
  if (reply && isShown && faults.commits === before + 1)
    trace.fail(
      'a failure stays in sight',
      `It is still shown after it was dismissed: ${JSON.stringify(item)}`,
    );
}

export const DISMISS_MOVE: UserMove = [3, dismiss];
