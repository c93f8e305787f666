import type { Page } from '@playwright/test';
import { expect, test } from '../support/app.ts';
import { Bus } from '../support/bus.ts';
import { startNotificationServer } from '../support/desktop-services.ts';

function call(page: Page, method: string, input = {}): Promise<unknown> {
  return page.evaluate(`window.lull.call(${JSON.stringify(method)}, ${JSON.stringify(input)})`);
}

test('failures arrive as one notification in plain text, a success as none, and a click opens the notices', async ({
  launch,
  sandbox,
}) => {
  const server = await startNotificationServer(await Bus.start(sandbox, 'session'));
  await sandbox.json('add', '--name', 'Routine', '--', 'true');
  for (const name of ['<b>Backup</b>', 'Q&A'])
    await sandbox.json('add', '--name', name, '--attempts', '1', '--', 'false');
  const { electron, page } = await launch();
  await page.close();

  await expect.poll(server.shown, { timeout: 90_000 }).toHaveLength(1);
  const body = (await server.shown())[0]?.body;
  expect(body).toContain('&lt;b&gt;Backup&lt;/b&gt;');
  expect(body).toContain('Q&amp;A');
  expect(body).not.toContain('Routine');

  const reopened = electron.waitForEvent('window');
  await server.click(1);
  await expect((await reopened).getByRole('main')).toContainText('<b>Backup</b> failed');
  expect(await server.shown()).toHaveLength(1);
});

test('a notice is shown once, and not again at the next launch', async ({ launch, sandbox }) => {
  const server = await startNotificationServer(await Bus.start(sandbox, 'session'));
  const first = await launch();
  await call(first.page, 'notices.test');
  await expect.poll(server.shown).toHaveLength(1);
  await first.kill();

  await launch();
  await sandbox.json('add', '--name', 'Later', '--attempts', '1', '--', 'false');
  await expect.poll(async () => JSON.stringify(await server.shown()), { timeout: 90_000 }).toContain('Later');
  expect(await server.shown()).toHaveLength(2);
});

test('with notifications off, a notice is listed and not shown', async ({ launch, sandbox }) => {
  const server = await startNotificationServer(await Bus.start(sandbox, 'session'));
  const { page } = await launch();
  await call(page, 'notices.configure', { desktop: false });
  await call(page, 'notices.test');

  // Waiting for a second notice leaves enough time for the first to be shown.
  await sandbox.json('add', '--attempts', '1', '--', 'false');
  await expect
    .poll(() => call(page, 'notices.list'), { timeout: 90_000 })
    .toMatchObject({ value: { unread: 2 } });
  expect(await server.shown()).toEqual([]);
});

test('a notification that the system refuses shows in the console and the doctor, until one is shown', async ({
  launch,
  sandbox,
}) => {
  await startNotificationServer(await Bus.start(sandbox, 'session'));
  const { electron, page } = await launch('Notices');
  // Only macOS and Windows send this event.
  const refusing = await electron.evaluateHandle(({ Notification }) => {
    const original = Object.getOwnPropertyDescriptor(Notification.prototype, 'show') ?? {};
    Notification.prototype.show = function () {
      this.emit('failed', {}, 'Notifications are not allowed for this application');
    };
    return { stop: () => void Object.defineProperty(Notification.prototype, 'show', original) };
  });
  const doctor = async () => JSON.stringify(await sandbox.json('doctor'));
  await call(page, 'notices.test');
  await expect(page.getByRole('main')).toContainText('not allowed for this application');
  expect(await doctor()).toContain('not allowed for this application');

  await refusing.evaluate(({ stop }) => stop());
  await call(page, 'notices.test');
  await expect(page.getByRole('main')).not.toContainText('not allowed');
  expect(await doctor()).not.toContain('not allowed');
});
