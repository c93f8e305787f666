import { expect, isAlive, test } from '../support/app.ts';
import { Bus } from '../support/bus.ts';
import { startPanel } from '../support/desktop-services.ts';

for (const engine of ['its own', 'a headless']) {
  test(`with the window closed, the tray's menu controls ${engine} engine`, async ({ launch, sandbox }) => {
    const panel = await startPanel(await Bus.start(sandbox, 'session'));
    await sandbox.json('queue', 'set', 'later', '--when', 'manual');
    const headless = engine === 'a headless' ? await sandbox.serve() : null;
    const { electron, page, pid } = await launch();
    await page.close();
    const status = async (): Promise<string> => (await sandbox.json('status')).activity.text;
    const resting = [await status(), 'Open Lull', 'Drain now', 'Pause for an hour', 'Quit'];
    await expect.poll(panel.labels).toEqual(resting);

    await panel.choose('Pause for an hour');
    await expect.poll(() => sandbox.json('status')).toMatchObject({ activity: { type: 'paused' } });
    await expect.poll(panel.labels).toEqual([await status(), 'Open Lull', 'Drain now', 'Resume', 'Quit']);
    await panel.choose('Resume');
    await expect.poll(panel.labels).toEqual(resting);

    await sandbox.json('add', '--queue', 'later', '--', 'true');
    await panel.choose('Drain now');
    expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded' }]);
    await expect.poll(panel.labels).toEqual(resting);

    const reopened = electron.waitForEvent('window');
    await panel.choose('Open Lull');
    await expect((await reopened).getByRole('button', { name: 'Quit' })).toBeVisible();

    await panel.choose('Quit');
    await expect.poll(() => isAlive(pid)).toBe(false);
    expect((await sandbox.json('status')).engine === null).toBe(headless === null);
  });
}

test('closing the window ends its process', async ({ launch }) => {
  const { electron, page } = await launch();
  const renderer = await electron.evaluate(
    ({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.webContents.getOSProcessId() ?? 0,
  );
  expect(isAlive(renderer)).toBe(true);
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close());
  await expect.poll(() => page.isClosed()).toBe(true);
  await expect.poll(() => isAlive(renderer)).toBe(false);
});
