import type { QueueContext, StepResults } from '../../queue/context.ts';
import { WorkflowSnapshot, type StepSnapshot } from './history.ts';
import { readHistory, readLongResult } from './store.ts';

export function readResults(context: QueueContext, id: number): StepResults {
  const run = context.catalog.number('SELECT run AS value FROM workflows WHERE id = ?', id) ?? 0;
  const { steps } = new WorkflowSnapshot(readHistory(context, id, run));
  const succeeded = new Map([...steps].filter(([, { state }]) => state === 'succeeded'));
  const resultOf = ({ result, longResultId }: StepSnapshot): string =>
    (longResultId === undefined ? result : readLongResult(context, longResultId)) ?? 'null';
  return {
    run: `${id}.${run}`,
    keys: () => succeeded.keys(),
    get(name) {
      const step = succeeded.get(name);
      return step && resultOf(step);
    },
    *[Symbol.iterator]() {
      for (const [name, step] of succeeded) yield [name, resultOf(step)];
    },
  };
}
