import type { Sensors } from '../contract/index.ts';
import { BatchScanning } from '../features/batches/batch-scanning.ts';
import { addBuiltInTasks, type BuiltInOptions } from '../features/commands/built-in-tasks.ts';
import { IdleMonitor } from '../features/idle/idle-monitor.ts';
import { Remotes } from '../features/remote/remotes.ts';
import type { Runtime } from '../queue/runtime/runtime.ts';
import { sampleCpu, watchCpu } from '../platform/cpu-quiet.ts';
import { inhibitSleep } from '../platform/keep-awake.ts';
import { readPower } from '../platform/power.ts';
import { LoginEnvironment } from '../tasks/command/login-environment.ts';
import type { Clock } from '../timers/clock.ts';
import type { ApiContext } from '../features/feature.ts';
import { Drains } from '../features/jobs/drains.ts';
import type { FolderContext } from '../features/upkeep/folder-api.ts';

export interface Assembly extends Omit<BuiltInOptions, 'power'> {
  host: ApiContext['host'];
  replaceCatalog: FolderContext['replaceCatalog'];
  /** What is left out is sensed as it would be with no desktop. */
  sensors?: Partial<Sensors> | undefined;
}

function completeSensors(given: Assembly['sensors'], clock: Clock, keeperPids: () => number[]): Sensors {
  return {
    idle: watchCpu(clock.now, () => sampleCpu([process.pid, ...keeperPids()])),
    power: () => readPower(),
    keepAwake: inhibitSleep,
    ...given,
  };
}

export function assembleWithoutCatalog(
  { home, env, sensors, replaceCatalog }: Assembly,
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
    sensors: completeSensors(sensors, clock, () => []),
    opened: { error },
  };
}

/** Gives an engine all that the API needs. Nothing is started. */
export function assemble(
  runtime: Runtime,
  { host, sensors: given, replaceCatalog, ...options }: Assembly,
): ApiContext {
  const { home, env } = options;
  const sensors: Sensors = completeSensors(given, runtime.clock, () => tasks.keeperPids());
  const tasks = addBuiltInTasks(runtime, { ...options, power: sensors.power });
  const drains = new Drains(runtime);
  const idle = new IdleMonitor(runtime, sensors);
  const demands: ApiContext['demands'] = {
    get serves() {
      return host?.info.mode === 'serving' && !runtime.stopping.aborted;
    },
    isDrained: (queue) => drains.covers(queue),
    holdOf: (queue) => idle.explain(queue),
  };
  return {
    runtime,
    home,
    folder: {
      home,
      env,
      clock: runtime.clock,
      login: tasks.login,
      sensors,
      replaceCatalog,
      opened: runtime.context,
    },
    tasks,
    drains,
    idle,
    remotes: new Remotes(runtime, { home, env, tasks }),
    batches: new BatchScanning(runtime, home),
    demands,
    host,
  };
}
