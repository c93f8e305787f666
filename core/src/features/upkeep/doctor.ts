import { statfsSync } from 'node:fs';
import { catalogFile, listBackups } from '../../catalog/backup-files.ts';
import { checkCatalogFile } from '../../catalog/copying.ts';
import { readSettings } from '../../catalog/settings.ts';
import { explainStorageError } from '../../catalog/storage-errors.ts';
import {
  DAY,
  formatBytes,
  formatRelative,
  toErrorData,
  type Check,
  type IdleReading,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { Variables } from '../../platform/base/platform.ts';
import { platform } from '../../platform/current.ts';
import { checkAutostart } from './autostart-check.ts';
import { nextBackupAt } from './backups.ts';
import { failed, fine, warning, type Finding } from './finding.ts';
import { checkPath } from './path-check.ts';
import { checkRemotes } from './remote-check.ts';

const LEAST_FREE_BYTES = 50e6;
const LITTLE_FREE_BYTES = 1e9;

export interface Patient {
  home: string;
  now: number;
  /** The environment that Lull was started with, and the one that its jobs get. */
  env: NodeJS.ProcessEnv;
  login: Variables;
  idle: IdleReading;
  /** Or else why it cannot be opened. */
  opened: QueueContext | { error: unknown };
}

async function checkCatalog({ home, opened }: Patient): Promise<Finding> {
  if ('error' in opened) throw opened.error;
  await checkCatalogFile(catalogFile(home));
  return fine(`${catalogFile(home)} is whole, at ${formatBytes(opened.catalog.bytes())}.`);
}

function checkBackup({ home, now, opened }: Patient): Finding {
  const [latest] = listBackups(home);
  const made = latest
    ? `The last daily backup was made ${formatRelative(latest.at, now)}.`
    : 'There is no daily backup yet.';
  if ('error' in opened)
    return latest ? fine(made) : warning(made, 'Restore one of your own, or start afresh.');
  if (readSettings(opened.catalog).keepBackups === 0)
    return warning(
      'Daily backups are off.',
      'To turn them on: lull settings --keep-backups 7',
      'backups-off',
    );
  const dueAt = nextBackupAt(opened, home);
  const late = dueAt !== null && (!latest || now - dueAt > DAY);
  return late
    ? warning(made, 'A running engine makes one each day. To make one now: lull backup', 'backup-late')
    : fine(made);
}

function checkDisk({ home }: Patient): Finding {
  const { bavail, bsize, type } = statfsSync(home);
  const free = `${formatBytes(bavail * bsize)} is free for ${home}.`;
  if (bavail * bsize < LEAST_FREE_BYTES) return failed(`Only ${free}`, 'Free some space.');
  if (platform.isNetworkFileSystem(type))
    return warning(
      `${home} is on a network drive, where SQLite's locks may not hold.`,
      'Move it to a local disk, and set LULL_HOME.',
    );
  return bavail * bsize < LITTLE_FREE_BYTES
    ? warning(`Only ${free}`, 'Output alone can take 1 GB. Free some space.')
    : fine(free);
}

function checkIdle({ idle }: Patient): Finding {
  if (idle.source === 'input') return fine('Idle time comes from the keyboard and pointer.');
  if (idle.source === 'cpu')
    return fine('With no desktop app running, the machine is idle when other programs leave the CPU quiet.');
  return warning(
    'Lull cannot tell whether this machine is idle, so idle queues wait.',
    'Give them a longest wait: lull queue set idle --max-wait 12h',
    'idle-unknown',
  );
}

const CHECKS: Record<Check['name'], (patient: Patient) => Finding | Promise<Finding | null> | null> = {
  catalog: checkCatalog,
  backup: checkBackup,
  disk: checkDisk,
  path: ({ login, opened }) => checkPath(login, 'error' in opened ? null : opened),
  idle: checkIdle,
  autostart: ({ env, home }) => checkAutostart(env, home),
  remote: ({ opened, env }) => ('error' in opened ? null : checkRemotes(opened, env)),
};

export async function examine(patient: Patient): Promise<Check[]> {
  const checks = await Promise.all(
    (Object.keys(CHECKS) as Check['name'][]).map(async (name): Promise<Check | null> => {
      try {
        const finding = await CHECKS[name](patient);
        return finding && { name, ...finding };
      } catch (error) {
        const { code, message, hint } = toErrorData(explainStorageError(error, patient.home));
        return { name, status: 'failed', message, hint, code: code === 'damaged' ? code : undefined };
      }
    }),
  );
  return checks.filter((check) => check !== null);
}
