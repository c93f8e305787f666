import { expect, test } from 'vitest';
import { classifyFileSystem, locateSyncedFolder } from './storage.ts';

test.each([
  [String.raw`\\nas\home\lull`, 'network'],
  [String.raw`\\?\UNC\nas\home\lull`, 'network'],
  [String.raw`\\?\C:\lull`, null],
  [String.raw`C:\lull`, null],
])('%s is on %s', async (folder, kind) => {
  expect(await classifyFileSystem(folder)).toBe(kind);
});

test.each([
  [String.raw`c:\users\ada\onedrive - Acme\lull`, 'OneDrive'],
  [String.raw`C:\Users\Ada\iCloudDrive`, 'iCloud Drive'],
  [String.raw`C:\Users\Ada\OneDrive - Acme old\lull`, undefined],
])('%s is synced by %s', (folder, service) => {
  const env = {
    USERPROFILE: 'C:\\Users\\Ada',
    OneDrive: '',
    OneDriveCommercial: 'C:\\Users\\Ada\\OneDrive - Acme',
  };
  expect(locateSyncedFolder(folder, env)?.service).toBe(service);
});
