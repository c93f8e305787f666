import type { ReadingSources } from '../../contract/index.ts';
import type { SleepWatch } from '../../platform/base/hardware.ts';
import { platform } from '../../platform/current.ts';
import { NO_SOURCES } from '../../platform/desktop-sensor.ts';
import type { Clock } from '../../timers/clock.ts';
import type { FolderOwner, OwnerRuntime } from '../feature.ts';
import { SleepMonitor } from '../presence/sleep-monitor.ts';
import { IdleMonitor } from './idle-monitor.ts';
import { completeSensors, type EngineSensors } from '../sensors/sensors.ts';

const HOST = 'the desktop app';

type IdleSources = Pick<ReadingSources, 'idle' | 'input' | 'lock' | 'inhibitors'>;

async function readIdleSources(sensors: EngineSensors): Promise<IdleSources> {
  const sample = await sensors.desktop?.inspect();
  if (sample?.type === 'read') return { idle: { source: 'input' }, ...sample.sources };
  if (sample?.type === 'unreadable')
    return { idle: { source: 'unknown', problem: sample.problem }, ...sample.sources };
  const { source } = sensors.idle();
  return { idle: { source }, ...NO_SOURCES, ...(source === 'input' && { input: HOST }) };
}

async function readSources(
  owner: FolderOwner,
  sensors: EngineSensors,
  sleepWatch: SleepWatch | undefined,
): Promise<ReadingSources> {
  const [idle, sleep, metered] = await Promise.all([
    readIdleSources(sensors),
    sleepWatch?.source(),
    sensors.metered(),
  ]);
  return {
    ...idle,
    // Where the platform has no watch, the app passes on Electron's events.
    sleep: sleep ?? (!sleepWatch && owner.host?.info.host === 'desktop' ? HOST : null),
    power: owner.sensors?.power ? HOST : (platform.powerSource ?? null),
    network: metered === null ? null : (platform.meteredSource ?? null),
  };
}

/** With no host: what an engine would find if it were started with this environment. */
export async function readSourcesOnce(owner: FolderOwner, clock: Clock): Promise<ReadingSources> {
  const sensors = completeSensors(owner, clock);
  const sleepWatch = platform.watchSleep?.(owner.env, () => {});
  try {
    return await readSources(owner, sensors, sleepWatch);
  } finally {
    sensors.desktop?.close();
    sleepWatch?.close();
  }
}

export function readSourcesOf(runtime: OwnerRuntime): Promise<ReadingSources> {
  const { owner, clock } = runtime;
  return owner.host
    ? readSources(owner, runtime.get(IdleMonitor).sensors, runtime.get(SleepMonitor).systemWatch)
    : readSourcesOnce(owner, clock);
}
