import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text as readBody } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';
import { isAlive, until } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { HOUR, MINUTE } from '../../contract/index.ts';

const DOCS = join(import.meta.dirname, '../../../../docs');

test.each([
  [String.raw`printf '\377' > $LULL_OUTPUT`, 'is not text'],
  ['true', 'has no result to send'],
])('after %s, a request with bodyFrom fails instead of sending a wrong body', async (line, reason) => {
  const { call, eventually } = await startWithSensors();
  const text = JSON.stringify({
    steps: [{ run: line }, { http: { url: 'http://127.0.0.1:1/', bodyFrom: 'step-1' } }],
  });
  const { id } = await call('workflows.start', { text });
  await eventually(() => call('workflows.get', { id })).toMatchObject({
    state: 'failed',
    detail: expect.stringContaining(reason),
  });
});

test("steps use their schedule's queue, and scheduling a workflow that repeats gives a warning", async () => {
  const { call, readings, eventually } = await startWithSensors();
  const job = { queue: 'idle', workflow: { text: 'steps: [run: "true"]\nrepeat: 1d' } };
  expect((await call('schedules.add', { name: 's', cron: '@yearly', job })).warnings).toEqual([
    expect.stringContaining('never ends'),
  ]);
  await call('schedules.run', { name: 's' });
  readings.locked = true;
  await eventually(() => call('jobs.count', { queue: 'idle' })).toMatchObject({ succeeded: 1 });
});

test('results reach later steps as data, and timers fire on time without a sweep', async () => {
  const { call, clock, sandbox, eventually } = await startWithSensors();
  const server = createServer(
    (request, response) =>
      void readBody(request).then((body) =>
        response.end(`{"id":9007199254740993,"got":${JSON.stringify(body)}}`),
      ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const text = `steps:
  - { name: first, run: 'echo "\\$(touch x); \\"" > $LULL_OUTPUT' }
  - { name: post, http: { url: "http://127.0.0.1:${(server.address() as AddressInfo).port}/", bodyFrom: first } }
  - sleep: 30m
  - run: cp $LULL_STEPS steps.json`;
  const { id } = await call('workflows.start', { text, cwd: sandbox.work });
  await eventually(() => call('workflows.get', { id }), 0).toMatchObject({ stepsDone: 2 });
  await clock.advance(30 * MINUTE - 1);
  expect((await call('workflows.get', { id })).stepsDone).toBe(2);
  await clock.advance(1);
  await eventually(() => call('workflows.get', { id }), 0).toMatchObject({ state: 'succeeded' });
  expect(sandbox.read('steps.json')).toBe(
    '{"first":"$(touch x); \\"","post":{"id":9007199254740993,"got":"$(touch x); \\""}}',
  );
  expect((await call('recoveries.list', {})).items).toHaveLength(1);
});

test('a timer that is due while the machine sleeps is fired and counted on wake, even with no resume event', async () => {
  const { call, clock, eventually } = await startWithSensors();
  await call('workflows.start', { text: 'steps: [sleep: 10s]' });
  await clock.advance(5000);
  clock.jump(HOUR);
  await eventually(async () => (await call('recoveries.list', {})).items[0], 1000).toMatchObject({
    cause: 'wake',
    timers: { due: 1, fired: 1 },
  });
});

test('both examples run unchanged', async () => {
  const { call, sandbox, eventually } = await startWithSensors();
  sandbox.write('a note.md', 'hello');
  for (const name of ['approved-archive.yaml', 'disk-report.json']) {
    await call('workflows.start', {
      text: readFileSync(join(DOCS, 'examples', name), 'utf8'),
      cwd: sandbox.work,
    });
  }
  await eventually(() => call('workflows.get', { id: 1 }), 500).toMatchObject({ awaiting: ['approved'] });
  await call('workflows.signal', { id: 1, name: 'approved' });
  await eventually(async () => (await call('workflows.list', {})).items).toMatchObject([
    { stepsDone: 2, state: 'running' },
    { state: 'succeeded' },
  ]);
  expect([sandbox.read('notes.tgz'), sandbox.read('disk-report.log')]).toEqual([
    expect.stringMatching(/./),
    expect.stringMatching(/"free":\d+/),
  ]);
});

test('the examples fail when their work does, and keep an earlier archive', async () => {
  const { call, sandbox, eventually } = await startWithSensors();
  sandbox.write('notes.tgz', 'earlier');
  sandbox.write('bin/df', '#!/bin/sh\nexit 1\n', 0o755);
  sandbox.write('../user/.profile', `PATH='${sandbox.path('bin')}':$PATH`);
  for (const name of ['approved-archive.yaml', 'disk-report.json']) {
    const text = readFileSync(join(DOCS, 'examples', name), 'utf8');
    await call('workflows.start', { text, cwd: sandbox.work });
  }
  await eventually(async () => (await call('jobs.list', { states: ['failed'] })).items.length, 500).toBe(2);
  expect([readdirSync(sandbox.work), sandbox.read('notes.tgz')]).toEqual([['bin', 'notes.tgz'], 'earlier']);
});

test('from the CLI: a step that ends while the engine is down keeps its result, and scheduled steps get their date', async () => {
  const sandbox = createSandbox();
  const yaml = `steps:\n  - name: a\n    run: echo yes > started; ${until('go')}; echo $LULL_SCHEDULED_FOR > $LULL_OUTPUT\n  - run: cp $LULL_STEPS seen\n`;
  sandbox.write('nightly.yaml', Buffer.from(`\uFEFF${yaml.replaceAll('\n', '\r\n')}`, 'utf16le'));
  const { pid = NaN } = await sandbox.serve();
  await sandbox.json('schedule', 'add', 's', '@yearly', '--tz', 'UTC', '--workflow', 'nightly.yaml');
  await sandbox.json('schedule', 'backfill', 's', '--from', '2020-01-01T00:00Z', '--to', '2020-01-01T00:00Z');
  await expect.poll(() => sandbox.read('started')).toBe('yes\n');
  process.kill(pid, 'SIGKILL');
  sandbox.write('go');
  await expect.poll(() => isAlive(pid) || sandbox.keepers().length > 0).toBe(false);

  await sandbox.json('drain');
  expect(await sandbox.json('workflow', 'list')).toMatchObject([
    { id: 1, name: 'nightly', state: 'succeeded', schedule: 's' },
  ]);
  expect(sandbox.read('seen')).toBe('{"a":"2020-01-01T00:00:00.000Z"}');
  sandbox.write('bad.yaml', 'steps:\n  - slep: 5m');
  expect(await sandbox.lull('workflow', 'start', 'bad.yaml')).toMatchObject({
    code: 2,
    stderr: 'bad.yaml, line 2: "slep" is not a key here. Did you mean "sleep"?\n',
  });
});
