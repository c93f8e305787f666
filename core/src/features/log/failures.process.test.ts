import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { until, type Sandbox } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import type { LogEntry, NewJob } from '../../contract/index.ts';
import { readAfter } from './reader.ts';

const entriesOf = ({ home }: Sandbox, event: string): LogEntry[] =>
  readAfter(home, undefined).filter((entry) => entry.event === event);

/** Returns the address of a server that replies with the status. With null, the server has already closed. */
async function serve(status: number | null): Promise<string> {
  const server = createServer((_request, response) => response.writeHead(status ?? 200).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  if (status === null) await once(server.close(), 'close');
  else onTestFinished(() => void server.close());
  return `http://127.0.0.1:${port}/SECRET`;
}

test('a failed job with no exit code is recorded with its cause', async () => {
  const { sandbox, call, add, finished } = await startHosted();
  mkdirSync(sandbox.path('SECRETfolder'));
  const envFile = sandbox.write('SECRET.env', 'A=b');
  const cases: [NewJob, LogEntry['fields']][] = [
    [{ command: 'sleep 60', timeoutMs: 100 }, { cause: 'timeout' }],
    [{ command: 'kill -9 $$' }, { cause: 'signal', detail: 'SIGKILL' }],
    [{ command: ['SECRETprogram'] }, { cause: 'no-program' }],
    [{ command: [envFile] }, { cause: 'not-executable' }],
    [{ command: 'true', cwd: sandbox.path('SECRETfolder') }, { cause: 'no-folder' }],
    [{ command: 'true', envFile }, { cause: 'env-file' }],
    [{ http: { url: await serve(200) }, envFile }, { cause: 'bad-request' }],
    [{ http: { url: await serve(403) } }, { cause: 'http-status', detail: 403 }],
    [{ http: { url: await serve(null) } }, { cause: 'no-response', detail: 'ECONNREFUSED' }],
  ];
  await call('queues.pause', { name: 'default' });
  for (const [job] of cases) await add(job, { attempts: 1 });
  rmSync(sandbox.path('SECRETfolder'), { recursive: true });
  sandbox.write('SECRET.env', 'SECRET line');
  await call('queues.resume', { name: 'default' });
  for (const index of cases.keys()) await finished(index + 1);

  const entries = entriesOf(sandbox, 'job.failed').sort(
    (a, b) => Number(a.fields.job) - Number(b.fields.job),
  );
  expect(entries.map(({ fields }) => fields)).toEqual(
    cases.map(([, fields], index) => ({ job: index + 1, ...fields })),
  );
  expect(entries[1]?.message).toBe(
    'Job 2 failed: a signal ended it (SIGKILL). For details, run lull show 2.',
  );
  expect(JSON.stringify(entries)).not.toMatch(/SECRET|127\.0/);
});

test('a crash is an error that says when the engine was last seen, and which jobs were adopted and reclaimed', async () => {
  const sandbox = createSandbox();
  let requests = 0;
  const server = createServer(() => void (requests += 1));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await sandbox.json('queue', 'set', 'default', '--concurrency', '12');
  const startedAt = Date.now();
  const engine = await sandbox.serve();
  await sandbox.json('add', '--', `echo yes > started; ${until('go')}`);
  await Promise.all(
    Array.from({ length: 11 }, () => sandbox.json('add', '--http', url, '--on-crash', 'fail')),
  );
  await expect.poll(() => [sandbox.read('started'), requests]).toEqual(['yes\n', 11]);
  engine.kill('SIGKILL');
  await once(engine, 'close');
  const killedAt = Date.now();
  await sandbox.serve();

  const [crash, ...others]: LogEntry[] = await sandbox.json('log', '--level', 'error');
  expect(others).toEqual([]);
  expect(crash?.message).toMatch(
    /^After a crash: .* The engine was last seen at [\d-]+ [\d:]+, and was down for up to \d+s\. Adopted job: 1\. Reclaimed jobs: (\d+, ){9}\d+ and 1 more\.$/,
  );
  const lastSeen = Date.parse(String(crash?.fields.lastSeen));
  expect([lastSeen >= startedAt, lastSeen <= killedAt]).toEqual([true, true]);
  expect(lastSeen + Number(crash?.fields.downMs)).toBeGreaterThan(killedAt);
  expect(crash?.fields).toMatchObject({ adoptedJobs: '1', reclaimed: 11 });
  expect(entriesOf(sandbox, 'job.failed').map(({ fields }) => fields.cause)).toEqual(Array(11).fill('lost'));
});

test('a notice that cannot be delivered is recorded at its first attempt, and a retry of another job is not', async () => {
  const { sandbox, call, add } = await startHosted();
  const other = await add({ http: { url: await serve(503) } }, { attempts: 2 });
  await expect
    .poll(() => call('jobs.get', { id: other }))
    .toMatchObject({ reason: 'HTTP 503 Service Unavailable' });
  await call('notices.configure', { webhook: await serve(503), command: 'exit 4' });
  await add('false');
  await expect
    .poll(() => entriesOf(sandbox, 'notice.delayed').map(({ message }) => message), { timeout: 20_000 })
    .toEqual([
      'Notice 1 did not reach the channel "webhook": the server returned an error status (503). Lull will try again. For details, run lull notices.',
    ]);
  await expect
    .poll(() => entriesOf(sandbox, 'notice.failed').map(({ message }) => message))
    .toEqual(['Notice 1 did not reach the channel "command". For details, run lull notices.']);
});

test('a batch that Lull pauses is recorded without the name of a file', async () => {
  const { sandbox, call } = await startHosted();
  mkdirSync(sandbox.path('in'));
  sandbox.write('in/SECRET.jpg', '');
  const spec = {
    name: 'shrink',
    folder: sandbox.path('in'),
    job: { command: 'cp {} {dir}/{stem}-small.jpg', cwd: sandbox.work },
  };
  for (const state of ['finished', 'finished', 'paused']) {
    await call('batches.start', spec);
    await expect.poll(() => call('batches.get', { name: 'shrink' })).toMatchObject({ state });
  }
  expect(entriesOf(sandbox, 'batch.paused').map(({ message, fields }) => ({ message, fields }))).toEqual([
    { message: 'Lull paused batch "shrink".', fields: { batch: 'shrink', cause: 'own-output' } },
  ]);
});

test('a refused message from Redis is recorded without its content', async () => {
  const { sandbox, redis, send } = await startRemoteHost();
  await send('true');
  await expect.poll(() => redis.send('HKEYS', 'lull:tickets:away')).not.toBe('');
  const token = await redis.send('HKEYS', 'lull:tickets:away');
  await redis.send('HSET', `lull:results:away:${token.split('-')[0]}`, token, 'SECRET');
  await expect
    .poll(() => entriesOf(sandbox, 'redis.refused'))
    .toMatchObject([
      {
        message: expect.stringMatching(/^Queue "away": A result with a wrong signature was refused\./),
        fields: { queue: 'away', cause: 'wrong-signature', count: 1 },
      },
    ]);
  expect(JSON.stringify(entriesOf(sandbox, 'redis.refused'))).not.toContain('SECRET');
});
