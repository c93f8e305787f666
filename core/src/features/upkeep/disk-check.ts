import { realpath, statfs } from 'node:fs/promises';
import { formatBytes } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { findSyncedFolder } from '../../platform/synced-folder.ts';
import { failed, passed, warning, type CheckResult } from './check-result.ts';

const FAIL_UNDER_BYTES = 50e6;
const WARN_UNDER_BYTES = 1e9;
const FILE_SYSTEMS = { network: 'a network drive', fuse: 'a FUSE file system' };

async function checkPlace(home: string, env: NodeJS.ProcessEnv): Promise<CheckResult | null> {
  const real = await realpath(home);
  const synced = await findSyncedFolder(real, env);
  if (synced)
    return warning(
      `${synced.service} syncs ${synced.root}, which holds the data folder. It can copy the catalog in mid-write or replace it, and another machine could run the same jobs.`,
      `Move ${home} out of it, and set LULL_HOME. A backup is safe to sync.`,
    );
  const kind = await platform.classifyFileSystem(real);
  return (
    kind &&
    warning(
      `${home} is on ${FILE_SYSTEMS[kind]}, where SQLite's locks may not hold.`,
      'Move it to a local disk, and set LULL_HOME.',
    )
  );
}

export async function checkDisk(home: string, env: NodeJS.ProcessEnv): Promise<CheckResult> {
  const { bavail, bsize, blocks } = await statfs(home);
  const freeBytes = bavail * bsize;
  const free = `${formatBytes(freeBytes)} is free for ${home}.`;
  // Many FUSE file systems report no size at all.
  if (blocks > 0 && freeBytes < FAIL_UNDER_BYTES) return failed(`Only ${free}`, 'Free some space.');
  return (
    (await checkPlace(home, env)) ??
    (freeBytes < WARN_UNDER_BYTES
      ? warning(`Only ${free}`, 'Output alone can take 1 GB. Free some space.')
      : passed(free))
  );
}
