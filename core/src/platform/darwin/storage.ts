import { lstatSync } from 'node:fs';
import { tryOr } from '../../contract/index.ts';
import type { RiskyFileSystem, SyncedFolder } from '../base/storage.ts';

const isWithin = (path: string, root: string): boolean => `${path}/`.startsWith(root.replace(/\/?$/, '/'));

/** Reads the output of `mount`. The number that statfs gives a file system depends on the order of loading. */
export function classifyMount(mounts: string, folder: string): RiskyFileSystem | null {
  const [mount] = [...mounts.matchAll(/^.+? on (\/.*) \((.+?)\)$/gm)]
    .map(([, point = '', facts = '']) => ({
      // What is mounted on the data volume also appears without its prefix.
      point: point.replace(/^\/System\/Volumes\/Data(?=\/)/, ''),
      facts: facts.split(', '),
    }))
    .filter(({ point }) => isWithin(folder, point))
    .sort((a, b) => b.point.length - a.point.length);
  if (!mount) return null;
  if (mount.facts[0]?.includes('fuse')) return 'fuse';
  return mount.facts.includes('local') ? null : 'network';
}

export function locateSyncedFolder(folder: string, home: string): SyncedFolder | null {
  const iCloud = `${home}/Library/Mobile Documents`;
  if (isWithin(folder, iCloud)) return { root: iCloud, service: 'iCloud Drive' };
  const providers = `${home}/Library/CloudStorage/`;
  const [name] = folder.startsWith(providers) ? folder.slice(providers.length).split('/') : [];
  // Such as Dropbox, OneDrive-Personal or GoogleDrive-name@example.com.
  if (name)
    return {
      root: providers + name,
      service: name.replace(/-.*/, '').replace('GoogleDrive', 'Google Drive'),
    };
  // With "Desktop & Documents Folders" on, iCloud Drive holds a link to each.
  const linked = ['Desktop', 'Documents'].find(
    (each) =>
      isWithin(folder, `${home}/${each}`) &&
      tryOr(() => lstatSync(`${iCloud}/com~apple~CloudDocs/${each}`).isSymbolicLink(), false),
  );
  return linked ? { root: `${home}/${linked}`, service: 'iCloud Drive' } : null;
}
