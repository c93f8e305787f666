// Retakes the pictures of the README and the manual from real jobs in the real app. See docs/development.md.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { HOUR, MINUTE } from '../../core/src/contract/index.ts';
import { expect, test } from '../support/app.ts';
import { beginHistory } from '../support/history.ts';

const DOCS = join(import.meta.dirname, '../../docs');

async function retake(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(DOCS, `${name}-${colorScheme}.png`), animations: 'disabled' });
  }
}

const VERIFY = `for file in photos/*.raw; do
  sha256sum "$file" >> SHA256SUMS && printf '\\033[32mok\\033[0m  %s  \\033[2m%.16s\\033[0m\\n' "$file" "$(tail -1 SHA256SUMS)"
  sleep 0.4
done`;

test.use({ zones: { page: 'Europe/Paris', engine: 'Europe/Paris' } });

test('the Queues screen', async ({ launch, sandbox }) => {
  for (let photo = 101; photo < 160; photo += 1)
    sandbox.write(`photos/IMG_0${photo}.raw`, randomBytes(400_000));
  sandbox.write('verify.sh', `#!/bin/sh\n${VERIFY}\n`, 0o755);
  const { page } = await launch('Queues');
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
  await retake(page, 'queues');
});

test('a batch', async ({ launch, sandbox }) => {
  const picture = execFileSync('convert', ['-size', '300x200', 'plasma:', 'jpg:-']);
  for (let photo = 1001; photo <= 1400; photo += 1)
    sandbox.write(`../user/Pictures/Iceland/Day ${1 + (photo % 5)}/IMG_${photo}.jpg`, picture);
  const { page } = await launch('Batches');
  const dialog = page.getByRole('dialog', { name: 'New batch' });
  await page.getByRole('button', { name: 'New batch' }).click();
  await dialog.getByRole('textbox', { name: 'Folder' }).fill('~/Pictures/Iceland');
  await dialog.getByText('Resize images').click();
  await dialog.getByRole('button', { name: 'Try one file' }).click();
  await expect(dialog.getByRole('region', { name: 'Trial' })).toContainText('Succeeded');
  await expect(dialog.getByRole('region', { name: 'Preview' })).toContainText('399 to run');
  await retake(page, 'batches');
});

test('the schedule editor', async ({ launch }) => {
  const { page } = await launch('Schedules');
  await page.getByRole('button', { name: 'New schedule' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Back up documents');
  await page
    .getByRole('textbox', { name: 'Command' })
    .fill('tar czf /media/Backup/documents.tar.gz Documents');
  await page.getByLabel('Repeat').selectOption('sinceSuccess');
  await page.getByRole('button', { name: 'Add a timing' }).click();
  await page.getByLabel('Or', { exact: true }).selectOption('path');
  await page.getByRole('textbox', { name: 'Drive or folder' }).fill('/media/Backup');
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('/media/Backup appears');
  await retake(page, 'schedule-editor');
});

test('the Overview', async ({ launch, sandbox }) => {
  sandbox.write('notes/today.md', 'Notes\n');
  const daily = (agoMs: number): string => `0 ${new Date(Date.now() - agoMs).getHours()} * * *`;
  const past = beginHistory(sandbox, 30 * HOUR);
  const schedules = [
    ['Sync notes', '0 * * * *', 'cp -ru notes synced', {}],
    ['Nightly backup', daily(9 * HOUR), 'tar czf notes.tar.gz notes', {}],
    ['Check disk space', '*/30 * * * *', 'df -h .', { catchUp: 'skip' }],
    ['Fetch metrics', '0 */2 * * *', 'uptime >> metrics.log', { catchUp: 'all' }],
    ['Checksum notes', '0 */3 * * *', 'sha256sum notes/* > SHA256SUMS', {}],
    ['Publish report', daily(2 * HOUR), 'cp report.pdf published/', {}],
    ['Archive notes', '@every 6h since success', 'tar cf notes.tar notes', {}],
    ['Import photos', '@on path:/media/Camera', 'cp -ru /media/Camera photos', {}],
  ] as const;
  for (const [name, cron, command, policies] of schedules) {
    await past.call('schedules.add', { name, cron, ...policies, job: { command, cwd: sandbox.work } });
  }
  await past.stayUp(11 * HOUR);
  await past.stop(80 * MINUTE);
  await past.stayUp(5 * HOUR + 20 * MINUTE);
  past.sleep(7 * HOUR + 40 * MINUTE);
  await past.stayUp(Date.now() - past.now());
  await past.stop();

  const { page } = await launch();
  await expect(page.getByRole('list', { name: 'Lanes' }).getByRole('listitem')).toHaveCount(schedules.length);
  await retake(page, 'overview');
});
