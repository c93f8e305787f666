import { expect, onTestFinished, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import type { Input } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';

async function setUp() {
  const { call } = await startHosted();
  const checkAfter = async (news: Input<'app.report'>, name: string) => {
    await call('app.report', news);
    return (await call('doctor', {})).checks.find((each) => each.name === name);
  };
  return { call, checkAfter };
}

test("where only the app can read its login item, the doctor goes by the app's report", async () => {
  const { readLoginEntry } = platform;
  onTestFinished(() => void Object.assign(platform, { readLoginEntry }));
  delete platform.readLoginEntry;
  const { checkAfter } = await setUp();
  for (const [news, status, message] of [
    [{}, 'warning', 'only the app can tell'],
    [{ startsAtLogin: false }, 'warning', 'Nothing starts Lull'],
    [{ loginRefusal: 'Allow it first.' }, 'failed', 'Allow it first.'],
    [{ notificationRefusal: null }, 'failed', 'Allow it first.'],
    [{ startsAtLogin: true, loginRefusal: null }, 'ok', 'starts at login'],
  ] as const)
    expect(await checkAfter(news, 'autostart')).toMatchObject({
      status,
      message: expect.stringContaining(message),
    });
});

test('a refused notification is a warning only while notifications are wanted', async () => {
  const { call, checkAfter } = await setUp();
  expect(await checkAfter({ notificationRefusal: 'Not allowed.' }, 'notices')).toMatchObject({
    status: 'warning',
    message: 'Not allowed.',
  });
  await call('notices.configure', { desktop: false });
  expect(await checkAfter({}, 'notices')).toBeUndefined();
});
