import { statfs } from 'node:fs/promises';
import type { RiskyFileSystem } from '../base/storage.ts';

// NFS, SMB, CIFS, SMB2, 9P, Ceph and the two kinds of AFS, as statfs(2) numbers them.
const NETWORK = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x00c36400, 0x5346414f, 0x6b414653];
const FUSE = 0x65735546;

export async function classifyFileSystem(folder: string): Promise<RiskyFileSystem | null> {
  const { type } = await statfs(folder);
  if (type === FUSE) return 'fuse';
  return NETWORK.includes(type) ? 'network' : null;
}
