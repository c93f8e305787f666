import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { SyncedFolder } from './base/storage.ts';
import { platform } from './current.ts';

/** What each service keeps at the top of a folder that it syncs. A folder's name ends in a slash. */
const MARKS: [service: string, name: RegExp, holding?: string][] = [
  // The folder .dropbox, in the home folder, only holds its settings.
  ['Dropbox', /^\.dropbox(\.cache\/)?$/],
  ['OneDrive', /^\.849C9593-D756-4E56-8D6E-42412F2A707B$/i],
  ['Google Drive', /^\.(tmp\.drive(up|down)load|shortcut-targets-by-id)\/$/],
  ['Nextcloud or ownCloud', /^\.(_?sync_[\da-f]+|csync_journal)\.db$/],
  ['Syncthing', /^\.stfolder\/?$/],
  ['Resilio Sync', /^\.sync\/$/, 'ID'],
  ['Synology Drive', /^\.SynologyWorkingDirectory\/$/],
  ['MEGA', /^\.debris\/$/],
];

async function serviceAt(folder: string): Promise<string | undefined> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const names = entries.map((entry) =>
    entry.isDirectory() || entry.isSymbolicLink() ? `${entry.name}/` : entry.name,
  );
  return MARKS.find(([, mark, holding]) =>
    names.some((name) => mark.test(name) && (!holding || existsSync(join(folder, name, holding)))),
  )?.[0];
}

/** The synced folder that holds Lull's own `folder`, a real path. It reads each folder above it. */
export async function findSyncedFolder(folder: string, env: NodeJS.ProcessEnv): Promise<SyncedFolder | null> {
  const located = platform.locateSyncedFolder?.(folder, env);
  if (located) return located;
  for (let root = folder; ; root = dirname(root)) {
    const service = await serviceAt(root);
    if (service) return { root, service };
    if (dirname(root) === root) return null;
  }
}
