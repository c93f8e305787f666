import { expect, test } from 'vitest';
import { lookUpMounts } from './mounts.ts';

const MOUNTINFO = String.raw`20 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw
21 20 8:2 / /home rw - ext4 /dev/sda2 rw
22 20 259:1 / /data rw - xfs /dev/nvme0n1p1 rw
23 20 0:30 / /run rw - tmpfs tmpfs rw
24 20 8:17 / /media/My\040Drive rw - ext4 /dev/sdb1 rw
25 20 0:40 / /mnt/nas rw - autofs systemd-1 rw
26 25 0:41 / /mnt/nas rw shared:9 - nfs4 nas:/export rw
27 23 0:42 / /run/user/1/gvfs rw - fuse.gvfsd-fuse gvfsd-fuse rw`;

test.each([
  ['/', undefined],
  ['/home', undefined],
  ['/data', undefined],
  ['/run', undefined],
  ['/mnt', undefined],
  ['/media/My Drive', '24 20 8:17'],
  ['/mnt/nas', '26 25 0:41'],
  ['/run/user/1/gvfs/smb-share', '27 23 0:42'],
])('the mount that can hang at %s is %s', (folder, id) => {
  expect(lookUpMounts(MOUNTINFO, ['/', '/home/me'])(folder)).toBe(id);
});
