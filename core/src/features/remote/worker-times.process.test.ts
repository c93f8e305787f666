import { expect, test } from 'vitest';
import { startRemoteHost } from '../../../test/remote.ts';
import { DAY, describeWorkerFaults } from '../../contract/index.ts';

test.each([
  [8, 'ahead'],
  [-8, 'behind'],
])('a worker whose clock is off by %i days runs its jobs at once, and is named', async (days, direction) => {
  const { send, addWorker, finished, remote, sandbox } = await startRemoteHost();
  const shift = sandbox.write('clock.mjs', `const { now } = Date; Date.now = () => now() + ${days * DAY};`);
  const id = await send('true');
  await addWorker('nas', { env: { NODE_OPTIONS: `--import=${shift}` } });
  const job = await finished(id);
  expect(job).toMatchObject({ state: 'succeeded', runs: [{ worker: 'nas' }] });
  expect(Math.abs(Date.parse(job.finishedAt ?? '') - Date.now())).toBeLessThan(DAY);
  await expect
    .poll(async () => (await remote())?.workers.flatMap(describeWorkerFaults))
    .toEqual([`The clock of nas is 8d ${direction}.`]);
});
