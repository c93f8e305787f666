import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { tryOr } from '../../contract/index.ts';
import type { MountLookup } from '../base/mounts.ts';
import { readKernelFile } from './kernel-file.ts';

const MAX_AGE_MS = 25;
const IN_MEMORY = /^(tmpfs|ramfs|devtmpfs|devpts|proc|sysfs|cgroup2?|mqueue|overlay)$/;
const ON_DISK = /^(ext[234]|xfs|btrfs|bcachefs|f2fs|zfs|jfs|squashfs|erofs|ecryptfs)$/;
/** Disks that neither spin down nor hang on a cable. */
const FIXED_DISK = /^\/dev\/(nvme|vd|xvd)/;

interface Mount {
  id: string;
  type: string;
  source: string;
}

function parseMounts(mountinfo: string): Map<string, Mount> {
  const mounts = new Map<string, Mount>();
  for (const line of mountinfo.split('\n')) {
    const [, id, escaped, type = '', source = ''] =
      /^(\d+ \d+ \S+) \S+ (\S+) .*? - (\S+) (\S*)/.exec(line) ?? [];
    if (id === undefined || escaped === undefined) continue;
    const bytes = escaped.replace(/\\([0-7]{3})/g, (_, octal: string) =>
      String.fromCharCode(parseInt(octal, 8)),
    );
    // A later line is mounted over an earlier one at the same folder.
    mounts.set(Buffer.from(bytes, 'latin1').toString(), { id, type, source });
  }
  return mounts;
}

/** Every mount can hang except those in memory, on a fixed disk, or on a disk that holds one of `systemFolders`. */
export function lookUpMounts(mountinfo: string, systemFolders: string[]): MountLookup {
  const mounts = parseMounts(mountinfo);
  const mountOf = (path: string): Mount | undefined =>
    mounts.get(path) ?? (dirname(path) === path ? undefined : mountOf(dirname(path)));
  const systemDisks = new Set(systemFolders.map((folder) => mountOf(folder)?.source));
  const isSafe = ({ type, source }: Mount): boolean =>
    IN_MEMORY.test(type) || (ON_DISK.test(type) && (systemDisks.has(source) || FIXED_DISK.test(source)));
  return (folder) => {
    // GNOME shows all of its shares as folders of one mount.
    const parent = folder.includes('/gvfs/') ? mounts.get(dirname(folder)) : undefined;
    if (parent?.type === 'fuse.gvfsd-fuse') return parent.id;
    const mount = mounts.get(folder);
    return !mount || folder === '/' || isSafe(mount) ? undefined : mount.id;
  };
}

let latest: { at: number; text: string; lookup: MountLookup } | undefined;

export function readMounts(): MountLookup {
  const at = performance.now();
  if (latest && at - latest.at < MAX_AGE_MS) return latest.lookup;
  const text = readKernelFile('/proc/self/mountinfo');
  const lookup =
    latest?.text === text
      ? latest.lookup
      : lookUpMounts(text, ['/', '/usr', '/var', '/tmp', tryOr(homedir, '/'), process.execPath]);
  latest = { at, text, lookup };
  return lookup;
}
