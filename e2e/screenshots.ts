// Retakes the README's picture from real jobs in the real app. See docs/development.md.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from './app.ts';

const DOCS = join(import.meta.dirname, '../docs');

const VERIFY = `for file in photos/*.raw; do
  sha256sum "$file" >> SHA256SUMS && printf '\\033[32mok\\033[0m  %s  \\033[2m%.16s\\033[0m\\n' "$file" "$(tail -1 SHA256SUMS)"
  sleep 0.4
done`;

test('the Queues screen', async ({ launch, sandbox }) => {
  for (let photo = 101; photo < 160; photo += 1)
    sandbox.write(`photos/IMG_0${photo}.raw`, randomBytes(400_000));
  sandbox.write('verify.sh', `#!/bin/sh\n${VERIFY}\n`, 0o755);
  const { page } = await launch();
  await sandbox.json('queue', 'set', 'photos', '--when', 'manual', '--concurrency', '2');
  for (let photo = 101; photo < 110; photo += 1) {
    await sandbox.json('add', '--queue', 'photos', '--', 'gzip', '-k', `photos/IMG_0${photo}.raw`);
  }
  await sandbox.json('add', '--name', 'Archive the photos', '--', 'tar', 'cf', 'photos.tar', 'photos');
  await sandbox.json('drain', '--queue', 'photos', '--max-jobs', '6');
  await sandbox.json('add', '--name', 'Copy to the backup drive', '--', 'cp', 'photos.tar', 'backup-drive/');
  await sandbox.json('add', '--name', 'Checksum the photos', '--', './verify.sh');

  await page.getByRole('row', { name: /Checksum the photos/ }).click();
  await expect(page.getByRole('log', { name: 'Output' })).toContainText('IMG_0114');
  await page.mouse.move(0, 0);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(DOCS, `queues-${colorScheme}.png`), animations: 'disabled' });
  }
});
