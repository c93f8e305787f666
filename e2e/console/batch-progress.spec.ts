import { expect, openScreen, test, until } from '../support/app.ts';

test("a batch shows its running files' progress and its time left, on the Overview, the list and its page", async ({
  launch,
  sandbox,
}) => {
  for (const name of ['a', 'b', 'c', 'd']) sandbox.write(`videos/${name}.mov`);
  const { page } = await launch();
  await sandbox.json('queue', 'set', 'default', '--concurrency', '2');
  await sandbox.json('each', 'videos', '--', `echo 50% > "$LULL_PROGRESS"; ${until('../go')}; ls {}`);
  const working = /Working.*About [\dms ]+ left.*0 of 4 25%/;
  await expect(page.getByRole('region', { name: 'Active batches' })).toContainText(working);
  await openScreen(page, 'Batches');
  await expect(page.getByRole('table', { name: 'Batches' })).toContainText(working);
  await page.getByRole('button', { name: 'videos', exact: true }).click();
  const about = page.getByRole('region', { name: 'About the batch' });
  await expect(about).toContainText(/0 of 4Working25%About [\dms ]+ left/);
  await expect(about).toContainText('Now: a.mov, b.mov');
  await expect(page.getByRole('progressbar', { name: /\.mov/ })).toHaveCount(2);

  await sandbox.json('job', 'pause', '1');
  await expect(about).toContainText(/Working.*left · 1 file pausedNow: b.mov/);
  await sandbox.json('job', 'pause', '2');
  await expect(about).toContainText(/0 of 4Waiting.*of work left/);
});
