import type { Senses } from '../contract/index.ts';
import { BatchWork } from '../engine/batch-work.ts';
import { addBuiltInTasks, type BuiltInOptions } from '../engine/built-in-tasks.ts';
import { IdleWatch } from '../engine/idle-watch.ts';
import type { System } from '../engine/system.ts';
import { sampleCpu, watchCpu } from '../os/cpu-quiet.ts';
import { inhibitSleep } from '../os/keep-awake.ts';
import { readPower } from '../os/power.ts';
import type { ApiContext } from './context.ts';
import { Drains } from './drains.ts';

export interface Assembly extends Omit<BuiltInOptions, 'power'> {
  host: ApiContext['host'];
  /** What is left out is sensed as it would be with no desktop. */
  senses?: Partial<Senses> | undefined;
}

/** Gives an engine all that the API needs. Nothing is started. */
export function assemble(system: System, { host, senses: given, ...options }: Assembly): ApiContext {
  const senses: Senses = {
    idle: watchCpu(system.clock.now, () => sampleCpu([process.pid, ...tasks.keeperPids()])),
    power: () => readPower(),
    keepAwake: inhibitSleep,
    ...given,
  };
  const tasks = addBuiltInTasks(system, { ...options, power: senses.power });
  const drains = new Drains(system);
  const idle = new IdleWatch(system, senses);
  const demands: ApiContext['demands'] = {
    get serves() {
      return host?.info.mode === 'serving' && !system.stopping.aborted;
    },
    isDrained: (queue) => drains.covers(queue),
    holdOf: (queue) => idle.explain(queue),
  };
  return {
    system,
    home: options.home,
    tasks,
    drains,
    idle,
    batches: new BatchWork(system, options.home),
    demands,
    host,
  };
}
