// Whether a file may run depends on where the results of all the others go, so the whole folder is looked at first.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { Maker } from './made-results.ts';
import { inputsOf } from './result-inputs.ts';
import { ResultRules, type Inputs } from './result-rules.ts';
import { ResultTargets, TARGETS_PER_TRANSACTION, type Target } from './result-targets.ts';
import type { BatchRow } from './store.ts';

/** Returns false if it stopped early. What it has not seen is learned as the scan reaches it. */
async function survey(
  inputs: Inputs,
  rules: ResultRules,
  targets: ResultTargets,
  goesOn: () => boolean,
): Promise<boolean> {
  const found: Target[] = [];
  try {
    for await (const { files } of inputs.list((rel) => rules.holdsResults(rel))) {
      if (!goesOn()) return false;
      if (found.push(...(await rules.targetsOf(files))) >= TARGETS_PER_TRANSACTION)
        targets.add(found.splice(0));
      await nextTurn();
    }
  } catch (error) {
    if (!(error instanceof HungMountError)) throw error;
    return false;
  }
  targets.add(found);
  return true;
}

/** The rules for a batch's scan or watch. Undefined if it has no results. */
export function rulesOf(context: QueueContext, batch: BatchRow, dataFolder: string): ResultRules | undefined {
  if (batch.spec.job.out === undefined) return undefined;
  return new ResultRules(
    context,
    batch,
    inputsOf(context, batch, dataFolder),
    new ResultTargets(context.catalog, batch.id),
  );
}

const IS_DUE = `
  SELECT 1 AS value FROM batches WHERE id = :id AND pass = :pass AND state = 'active' AND targets_pass IS NOT :pass`;

/** Stores the targets of a batch's files, once for each scan. Returns whether the scan can go on. */
export async function surveyForScan(
  context: QueueContext,
  batch: BatchRow,
  dataFolder: string,
  stopping: AbortSignal,
): Promise<boolean> {
  const { catalog } = context;
  const { id, pass } = batch;
  const goesOn = (): boolean => !stopping.aborted && catalog.number(IS_DUE, { id, pass }) !== null;
  if (batch.spec.job.out === undefined || !goesOn()) return true;
  const [inputs, targets] = [inputsOf(context, batch, dataFolder), new ResultTargets(catalog, id)];
  const rules = new ResultRules(context, batch, inputs, targets);
  while (goesOn() && targets.removeSome()) await nextTurn();
  const isWhole = await survey(inputs, rules, targets, goesOn);
  if (!goesOn()) return false;
  if (isWhole)
    catalog.transact(() => catalog.sql('UPDATE batches SET targets_pass = ? WHERE id = ?').run(pass, id));
  return true;
}

export interface Surveyed {
  rules: ResultRules;
  isWhole: boolean;
  close: () => void;
}

/** The rules for settings that may not be saved. It stores nothing in the catalog. */
export async function surveyAside(
  context: QueueContext,
  maker: Maker,
  inputs: Inputs,
  withinMs = Infinity,
): Promise<Surveyed | undefined> {
  if (maker.spec.job.out === undefined) return undefined;
  const { targets, close } = ResultTargets.scratch();
  const rules = new ResultRules(context, maker, inputs, targets);
  const deadline = context.now() + withinMs;
  try {
    const goesOn = (): boolean => context.catalog.db.open && context.now() <= deadline;
    return { rules, isWhole: await survey(inputs, rules, targets, goesOn), close };
  } catch (error) {
    close();
    throw error;
  }
}
