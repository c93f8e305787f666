import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHosted } from '../../test/hosted.ts';
import { listBackups } from '../catalog/backup-files.ts';

test('no work is accepted into a deleted catalog, even before the system has reported the deletion', async () => {
  const { host, add, sandbox } = await startHosted();
  rmSync(join(sandbox.home, 'catalog.db'));
  await expect(add('true')).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining('deleted or moved'),
  });
  await host.stopped;
  expect(host.catalogLoss?.hint).toContain(listBackups(sandbox.home)[0]?.file);
});
