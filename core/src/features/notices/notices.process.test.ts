import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { startWithSensors, type HostedWithSensors } from '../../../test/idle.ts';
import { until } from '../../../test/sandbox.ts';
import { HOUR, MINUTE } from '../../contract/index.ts';

const titles = async ({ call }: HostedWithSensors): Promise<string[]> =>
  (await call('notices.list', {})).items.map(({ title }) => title);

test('a wake gives one notice for its misses, overdue schedules and failed catch-up', async () => {
  const rig = await startWithSensors();
  const { call, clock, host, sandbox, finished } = rig;
  await call('schedules.add', {
    name: 'sync',
    cron: '0 */6 * * *',
    tz: 'UTC',
    job: { command: `${until('go')}; exit 2`, cwd: sandbox.work },
  });
  await call('schedules.add', {
    name: 'backup',
    cron: '@yearly',
    alertAfterMs: HOUR,
    job: { command: 'true' },
  });
  await clock.advance(2 * MINUTE);
  clock.jump(72 * HOUR);
  host.notePowerEvent('resume');
  await expect.poll(() => clock.advance(0).then(() => sandbox.keepers())).toHaveLength(1);
  await clock.advance(20_000);
  sandbox.write('go');
  await finished(1);
  await clock.advance(10 * MINUTE);
  expect((await call('notices.list', {})).items).toMatchObject([
    {
      title: '1 job failed, 11 runs missed, 1 schedule overdue',
      body: expect.stringContaining('sync failed: Exit code 2'),
    },
  ]);
});

test('the failure of a backfilled run names its time, unless it is the latest', async () => {
  const rig = await startWithSensors();
  const { call, clock, sandbox } = rig;
  const job = { command: 'exit 2', cwd: sandbox.work };
  await call('schedules.add', { name: 'sync', cron: '0 2 * * *', tz: 'Asia/Tokyo', job });
  await call('schedules.backfill', {
    name: 'sync',
    from: '2020-05-01T00:00:00Z',
    to: '2020-05-03T00:00:00Z',
  });
  await expect.poll(() => clock.advance(0).then(() => call('jobs.count', {}))).toMatchObject({ failed: 2 });
  await clock.advance(MINUTE);
  const { items } = await call('notices.list', {});
  expect(items.flatMap(({ body }) => body.split('\n')).sort()).toEqual([
    'sync failed: Exit code 2',
    'sync, due 2020-05-02 02:00:00 (Asia/Tokyo), failed: Exit code 2',
  ]);
});

test('a success causes no notice, and a burst of failures causes one', async () => {
  const rig = await startWithSensors();
  await rig.run('true');
  await rig.clock.advance(MINUTE);
  expect(await titles(rig)).toEqual([]);
  for (let job = 0; job < 6; job += 1) await rig.run('false');
  await rig.clock.advance(MINUTE);
  expect(await rig.call('notices.list', {})).toMatchObject({
    unread: 1,
    items: [{ title: '6 jobs failed', body: expect.stringMatching(/and 2 more$/) }],
  });
  expect(await rig.call('notices.markRead', { upToId: 1 })).toEqual({ changed: 1 });
});

test('a batch causes one notice when it ends, with its failures, and a successful repeat causes none', async () => {
  const rig = await startWithSensors();
  const { call, clock, sandbox, eventually } = rig;
  for (const name of ['a', 'b', 'bad']) sandbox.write(`in/${name}`);
  await call('batches.start', {
    folder: sandbox.path('in'),
    job: { command: '[ {name} != bad -o -e ../fixed ]' },
  });
  await eventually(() => titles(rig)).toHaveLength(1);
  sandbox.write('fixed');
  await rig.add({ batch: 'in' });
  await eventually(() => call('batches.get', { name: 'in' })).toMatchObject({ counts: { succeeded: 3 } });
  await clock.advance(2 * MINUTE);
  expect((await call('notices.list', {})).items).toMatchObject([
    { body: expect.stringMatching(/^Batch "in" ended: 2 files done, 1 failed\. \S+: Exit code 1/) },
  ]);
});

test('a notice goes to the webhook and the command as text, and a failed delivery causes no further notice', async () => {
  const rig = await startWithSensors();
  const { call, clock, sandbox, eventually } = rig;
  const posted: unknown[] = [];
  const server = createServer(
    (request, response) => void json(request).then((body) => response.end(String(posted.push(body)))),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const webhook = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  await call('notices.configure', {
    webhook,
    command: `printf %s "$LULL_NOTICE_BODY" > ${sandbox.path('body')}; exit 1`,
  });

  await rig.run('false', { name: '$(reboot) "x"' });
  await eventually(async () => (await call('notices.list', {})).items[0]?.deliveries).toEqual([
    { channel: 'command', state: 'failed', error: 'The command exited with code 1.' },
    { channel: 'webhook', state: 'delivered', error: null },
  ]);
  await clock.advance(2 * MINUTE);
  expect(posted).toMatchObject([{ title: '1 job failed', items: [{ jobId: 1 }] }]);
  expect([sandbox.read('body'), await titles(rig)]).toEqual([
    '$(reboot) "x" failed: Exit code 1',
    ['1 job failed'],
  ]);
});
