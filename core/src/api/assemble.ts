import type { Senses } from '../contract/index.ts';
import { BatchWork } from '../engine/batch-work.ts';
import { addBuiltInTasks, type BuiltInOptions } from '../engine/built-in-tasks.ts';
import { IdleWatch } from '../engine/idle-watch.ts';
import { Remotes } from '../engine/remotes.ts';
import type { System } from '../engine/system.ts';
import { sampleCpu, watchCpu } from '../os/cpu-quiet.ts';
import { inhibitSleep } from '../os/keep-awake.ts';
import { readPower } from '../os/power.ts';
import { LoginEnvironment } from '../tasks/command/login-environment.ts';
import type { Clock } from '../timers/clock.ts';
import type { ApiContext } from './context.ts';
import { Drains } from './drains.ts';
import type { FolderContext } from './folder.ts';

export interface Assembly extends Omit<BuiltInOptions, 'power'> {
  host: ApiContext['host'];
  replaceCatalog: FolderContext['replaceCatalog'];
  /** What is left out is sensed as it would be with no desktop. */
  senses?: Partial<Senses> | undefined;
}

function completeSenses(given: Assembly['senses'], clock: Clock, keeperPids: () => number[]): Senses {
  return {
    idle: watchCpu(clock.now, () => sampleCpu([process.pid, ...keeperPids()])),
    power: () => readPower(),
    keepAwake: inhibitSleep,
    ...given,
  };
}

export function assembleWithoutCatalog(
  { home, env, senses, replaceCatalog }: Assembly,
  clock: Clock,
  error: unknown,
): FolderContext {
  const login = new LoginEnvironment(env, clock);
  return {
    home,
    env,
    clock,
    login,
    replaceCatalog,
    senses: completeSenses(senses, clock, () => []),
    opened: { error },
  };
}

/** Gives an engine all that the API needs. Nothing is started. */
export function assemble(
  system: System,
  { host, senses: given, replaceCatalog, ...options }: Assembly,
): ApiContext {
  const { home, env } = options;
  const senses: Senses = completeSenses(given, system.clock, () => tasks.keeperPids());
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
    home,
    folder: {
      home,
      env,
      clock: system.clock,
      login: tasks.login,
      senses,
      replaceCatalog,
      opened: system.context,
    },
    tasks,
    drains,
    idle,
    remotes: new Remotes(system, { home, env, tasks }),
    batches: new BatchWork(system, home),
    demands,
    host,
  };
}
