import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../../../test/world.ts';
import { classifyMount, locateSyncedFolder } from './storage.ts';

const MOUNTS = `/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
/dev/disk3s5 on /System/Volumes/Data (apfs, local, journaled, nobrowse, protect, root data)
/dev/disk5s1 on /Volumes/nas 2 (exfat, local, nodev, nosuid, noowners)
//ada@nas._smb._tcp.local/home on /Volumes/nas (smbfs, nodev, nosuid, mounted by ada)
/dev/disk6s1 on /Volumes/Work (old) (macfuse, local, synchronous)
nas:/export on /System/Volumes/Data/mnt/export (nfs)
`;

test.each([
  ['/Users/ada/lull', null],
  ['/Volumes/nas 2/lull', null],
  ['/Volumes/nas', 'network'],
  ['/mnt/export/lull', 'network'],
  ['/Volumes/Work (old)/lull', 'fuse'],
])('%s is on %s', (folder, kind) => {
  expect(classifyMount(MOUNTS, folder)).toBe(kind);
});

test.each([
  ['Library/CloudStorage/OneDrive-Personal/lull', 'OneDrive'],
  ['Library/CloudStorage/GoogleDrive-a-b@example.com/My Drive', 'Google Drive'],
  ['Library/CloudStorage/Dropbox/lull', 'Dropbox'],
  ['Library/Mobile Documents/com~apple~CloudDocs/lull', 'iCloud Drive'],
  ['Library/Application Support/lull', undefined],
])('%s is synced by %s', (folder, service) => {
  expect(locateSyncedFolder(`/Users/ada/${folder}`, '/Users/ada')?.service).toBe(service);
});

test('Documents is synced only while iCloud Drive links to it', () => {
  const { userHome } = createSandbox();
  const drive = `${userHome}/Library/Mobile Documents/com~apple~CloudDocs`;
  mkdirSync(`${drive}/Desktop`, { recursive: true });
  expect(locateSyncedFolder(`${userHome}/Documents/lull`, userHome)).toBeNull();
  expect(locateSyncedFolder(`${userHome}/Desktop/lull`, userHome)).toBeNull();
  symlinkSync(`${userHome}/Documents`, `${drive}/Documents`);
  expect(locateSyncedFolder(`${userHome}/Documents/lull`, userHome)).toEqual({
    root: `${userHome}/Documents`,
    service: 'iCloud Drive',
  });
});
