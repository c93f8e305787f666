import { expect, onTestFinished, test, vi } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { platform } from '../../platform/current.ts';
import { explainDenial } from '../../platform/darwin/privacy.ts';
import * as userFiles from '../../platform/user-files/user-files.ts';
import { problemOf } from '../batches/problems.ts';

/** An engine that explains refusals as on macOS, with the work folder as the user's home. */
async function startAsOnMac() {
  const hosted = await startHosted();
  const { sandbox } = hosted;
  sandbox.write('Documents/a');
  platform.explainDenial = (text, cwd) => explainDenial(text, cwd, sandbox.work);
  onTestFinished(() => {
    delete platform.explainDenial;
  });
  const documents = sandbox.path('Documents');
  const refusal = Object.assign(new Error(`EPERM: operation not permitted, opendir '${documents}'`), {
    code: 'EPERM',
  });
  return { ...hosted, documents, refusal };
}

test.each([
  ['echo "ls: .: Operation not permitted" >&2; exit 1', true],
  ['echo "ls: .: Permission denied" >&2; exit 1', false],
  ['echo "ls: .: Operation not permitted" >&2', false],
])('after `%s` in Documents, the job names the setting: %s', async (command, namesIt) => {
  const { add, finished, documents } = await startAsOnMac();
  const { reason } = await finished(await add(command, { cwd: documents }));
  expect(/turn on Documents Folder/.test(reason ?? '')).toBe(namesIt);
});

test("the doctor and a batch's problem name the setting for a folder that may not be read", async () => {
  const { call, documents, refusal } = await startAsOnMac();
  const check = async () => (await call('doctor', {})).checks.find(({ name }) => name === 'privacy');
  expect(await check()).toBeUndefined();
  await call('schedules.add', { name: 'tidy', cron: '@yearly', job: { command: 'true', cwd: documents } });
  expect(await check()).toMatchObject({ status: 'ok' });

  const reading = vi.spyOn(userFiles, 'readFolder').mockImplementation(() => {
    throw refusal;
  });
  onTestFinished(() => reading.mockRestore());
  expect(await check()).toMatchObject({
    status: 'failed',
    message: `Lull may not read ${documents}.`,
    hint: expect.stringContaining('Documents Folder'),
  });
  expect(problemOf(documents, refusal).detail).toContain('Documents Folder');
});
