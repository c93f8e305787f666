import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Sandbox } from '../../../test/sandbox.ts';
import { mountShare } from '../../../test/share.ts';
import { createSandbox } from '../../../test/world.ts';
import type { Check } from '../../contract/index.ts';
import { checkDisk } from './disk-check.ts';

function homeUnder(sandbox: Sandbox, file: string): string {
  sandbox.write(`synced/${file}`);
  mkdirSync(sandbox.path('synced/apps/lull'), { recursive: true });
  return sandbox.path('synced/apps/lull');
}

test.each([
  ['.dropbox', 'Dropbox'],
  ['.dropbox.cache/old', 'Dropbox'],
  ['.849C9593-D756-4E56-8D6E-42412F2A707B', 'OneDrive'],
  ['.tmp.driveupload/1', 'Google Drive'],
  ['.sync_3f2a9c01be44.db', 'Nextcloud or ownCloud'],
  ['._sync_3f2a9c01be44.db', 'Nextcloud or ownCloud'],
  ['.stfolder/syncthing-folder-1a2b3c.txt', 'Syncthing'],
  ['.sync/ID', 'Resilio Sync'],
  ['.SynologyWorkingDirectory/1', 'Synology Drive'],
  ['.debris/1', 'MEGA'],
])('%s in a folder above the data folder shows that %s syncs it', async (file, service) => {
  const sandbox = createSandbox();
  expect(await checkDisk(homeUnder(sandbox, file), sandbox.env)).toMatchObject({
    status: 'warning',
    message: expect.stringContaining(`${service} syncs ${sandbox.path('synced')},`),
  });
});

test.each(['.dropbox/info.json', '.sync/notes', 'Dropbox/.dropbox'])(
  '%s above it shows nothing',
  async (file) => {
    const sandbox = createSandbox();
    expect((await checkDisk(homeUnder(sandbox, file), sandbox.env)).message).not.toContain('syncs');
  },
);

test('a data folder that is a link into a synced folder is found', async () => {
  const sandbox = createSandbox();
  symlinkSync(homeUnder(sandbox, '.stfolder'), sandbox.home);
  expect((await checkDisk(sandbox.home, sandbox.env)).message).toContain('Syncthing syncs');
});

test('the doctor warns of a data folder on FUSE', async ({ skip }) => {
  const sandbox = createSandbox();
  const share = await mountShare(sandbox);
  if (typeof share === 'string') return skip(share);
  const { checks }: { checks: Check[] } = await sandbox.json('doctor', '--home', `${share.path}/lull`);
  expect(checks.find(({ name }) => name === 'disk')).toMatchObject({
    status: 'warning',
    message: expect.stringContaining('is on a FUSE file system'),
  });
});
