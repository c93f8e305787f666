import { win32 } from 'node:path';
import type { RiskyFileSystem, SyncedFolder } from '../base/storage.ts';

/** The real path of a folder on a mapped drive is its share's. */
export async function classifyFileSystem(folder: string): Promise<RiskyFileSystem | null> {
  return /^\\\\(?![?.]\\(?!UNC\\))/i.test(folder) ? 'network' : null;
}

export function locateSyncedFolder(folder: string, env: NodeJS.ProcessEnv): SyncedFolder | null {
  const known = [
    ...[env.OneDrive, env.OneDriveConsumer, env.OneDriveCommercial].map((root) => ({
      root,
      service: 'OneDrive',
    })),
    { root: env.USERPROFILE && win32.join(env.USERPROFILE, 'iCloudDrive'), service: 'iCloud Drive' },
  ];
  const comparable = (path: string): string => win32.join(path, '\\').toLowerCase();
  return (
    known.find(
      (each): each is SyncedFolder => !!each.root && comparable(folder).startsWith(comparable(each.root)),
    ) ?? null
  );
}
