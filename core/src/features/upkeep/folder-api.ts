import type { z } from 'zod';
import { listBackups } from '../../catalog/backup-files.ts';
import type { folderMethods, Output, Sensors } from '../../contract/index.ts';
import type { LoginEnvironment } from '../../tasks/command/login-environment.ts';
import { resolveFile } from '../../readers/paths.ts';
import type { Clock } from '../../timers/clock.ts';
import { examine, type Patient } from './doctor.ts';
import { restore, type ReplaceCatalog } from './restore.ts';

/** What is at hand even when the catalog cannot be opened. */
export interface FolderContext extends Pick<Patient, 'home' | 'env' | 'opened'> {
  clock: Clock;
  login: LoginEnvironment;
  sensors: Sensors;
  replaceCatalog: ReplaceCatalog;
}

type FolderHandlers = {
  [Name in keyof typeof folderMethods]: (
    api: { folder: FolderContext },
    input: z.output<(typeof folderMethods)[Name]['input']>,
  ) => Output<Name> | Promise<Output<Name>>;
};

export const folderHandlers: FolderHandlers = {
  'backups.list': ({ folder }) => listBackups(folder.home),
  'backups.restore': ({ folder }, { file }) => restore(folder, file === null ? null : resolveFile(file)),
  doctor: async ({ folder }) => {
    const now = folder.clock.now();
    const checks = await examine({
      ...folder,
      now,
      login: await folder.login.read(now),
      idle: folder.sensors.idle(),
    });
    return { ok: checks.every(({ status }) => status !== 'failed'), checks };
  },
};
