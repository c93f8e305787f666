import { listBackups } from '../../catalog/backup-files.ts';
import type { folderMethods, ReadingSources, Sensors } from '../../contract/index.ts';
import { resolveFile } from '../../readers/paths.ts';
import { LoginEnvironment } from '../../tasks/command/login-environment.ts';
import type { Clock } from '../../timers/clock.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { ApiHandlers, FolderOwner, OwnerRuntime } from '../feature.ts';
import { IdleMonitor } from '../idle/idle-monitor.ts';
import { readSourcesOf, readSourcesOnce } from '../idle/reading-sources.ts';
import { completeSensors } from '../sensors/sensors.ts';
import { runChecks, type DoctorInput } from './doctor.ts';
import { restore } from './restore.ts';

/** What is available even when the catalog cannot be opened. */
export interface FolderContext extends Pick<DoctorInput, 'opened' | 'isStopping'>, FolderOwner {
  clock: Clock;
  login: LoginEnvironment;
  sensors: Sensors;
  readSources: () => Promise<ReadingSources>;
}

export function folderWithCatalog(runtime: OwnerRuntime): FolderContext {
  const { owner, clock, context } = runtime;
  return {
    ...owner,
    clock,
    login: runtime.get(BuiltInTasks).login,
    sensors: runtime.get(IdleMonitor).sensors,
    readSources: () => readSourcesOf(runtime),
    opened: context,
    isStopping: runtime.stopping.aborted,
  };
}

export function folderWithoutCatalog(owner: FolderOwner, clock: Clock, error: unknown): FolderContext {
  const sensors = completeSensors(owner, clock);
  const readSources = (): Promise<ReadingSources> => readSourcesOnce(owner, clock);
  const login = new LoginEnvironment({ ...owner, clock });
  return { ...owner, clock, login, sensors, readSources, opened: { error }, isStopping: false };
}

export const folderHandlers: ApiHandlers<Exclude<keyof typeof folderMethods, 'log.list'>, FolderContext> = {
  'backups.list': (folder) => listBackups(folder.home),
  'backups.restore': (folder, { file }) => restore(folder, file === null ? null : resolveFile(file)),
  doctor: async (folder) => {
    const now = folder.clock.now();
    const { variables: login, profile } = await folder.login.current();
    const checks = await runChecks({ ...folder, now, login, profile, sources: await folder.readSources() });
    return { ok: checks.every(({ status }) => status !== 'failed'), checks };
  },
};
