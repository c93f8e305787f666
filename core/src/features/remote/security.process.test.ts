import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Queue } from 'bullmq';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, RedisServer } from '../../../test/redis.ts';
import { startRemoteHost, type RemoteHost } from '../../../test/remote.ts';
import { startWorker } from '../../../test/workers.ts';
import { createSandbox } from '../../../test/world.ts';
import { Signer } from './signer.ts';

/** What someone who can reach Redis, and has no key, can do. */
async function accessWithoutKey({ redis }: RemoteHost) {
  const queue = new Queue('away', {
    connection: { host: '127.0.0.1', port: redis.port },
    prefix: 'lull:jobs',
  });
  onTestFinished(() => queue.close());
  await expect.poll(() => queue.getPrioritized()).toHaveLength(1);
  const [job] = await queue.getPrioritized();
  const token = String(job?.id);
  return {
    token,
    signed: String(job?.data),
    results: `lull:results:away:${token.split('-')[0]}`,
    add: (data: unknown) => queue.add('command', data),
    offer: () => redis.send('HSET', 'lull:tickets:away', token, ''),
  };
}

test('a forged job is refused and reported, and the real one still runs', async () => {
  const hosted = await startRemoteHost();
  const { send, addWorker, finished, remote, call, sandbox } = hosted;
  const id = await send('touch real');
  const { signed, add } = await accessWithoutKey(hosted);
  const changed = signed.replace('touch real', 'touch fake');
  const job = JSON.parse(changed.slice(64));
  const forgeries = [
    changed,
    job,
    new Signer('a guess at the key', 'away').sign('job', job),
    new Signer(sandbox.read('../data/remote.key').trim(), 'another queue').sign('job', job),
  ];
  for (const forgery of forgeries) await add(forgery);

  await addWorker('one');
  expect(await finished(id)).toMatchObject({ state: 'succeeded' });
  expect(existsSync(sandbox.path('fake'))).toBe(false);
  await expect
    .poll(remote)
    .toMatchObject({ refused: 4, lastRefusal: expect.stringMatching(/^Worker one: .* wrong signature/) });
  await expect
    .poll(async () => (await call('notices.list', {})).items[0]?.title)
    .toBe('4 messages from Redis refused');
});

test('a replayed job is refused on any machine, and on the one that ran it even if its ticket is restored', async () => {
  const hosted = await startRemoteHost();
  const { send, addWorker, finished, sandbox, redis } = hosted;
  const id = await send('echo ran >> runs');
  const { signed, add, offer } = await accessWithoutKey(hosted);
  const first = await addWorker('one');
  await finished(id);
  first.process.kill();
  await first.exited;
  await expect.poll(() => redis.send('EXISTS', 'lull:tickets:away')).toBe('0');

  const other = await addWorker('two');
  await add(signed);
  await expect.poll(other.printed).toContain('not on offer');
  other.process.kill();
  await other.exited;

  const restarted = await addWorker('one');
  await offer();
  await add(signed);
  await expect.poll(restarted.printed).toContain('has run before');
  expect(sandbox.read('runs')).toBe('ran\n');
});

test('a forged result changes nothing, nor does a real one under an old token', async () => {
  const hosted = await startRemoteHost();
  const { call, send, job, remote, redis, sandbox } = hosted;
  const id = await send('true');
  const { token, results } = await accessWithoutKey(hosted);
  const result = { token, worker: 'x', startedAt: 0, endedAt: 0, ending: { type: 'done' as const } };
  await redis.send('HSET', results, token, new Signer('a guess at the key', 'away').sign('result', result));
  await expect
    .poll(remote)
    .toMatchObject({ refused: 1, lastRefusal: expect.stringContaining('wrong signature') });

  await call('queues.pause', { name: 'away' });
  await expect.poll(() => redis.send('EXISTS', 'lull:tickets:away')).toBe('0');
  await expect.poll(() => job(id)).toMatchObject({ state: 'pending' });
  await call('queues.resume', { name: 'away' });
  const newer = await accessWithoutKey(hosted);
  const real = new Signer(sandbox.read('../data/remote.key').trim(), 'away').sign('result', result);
  await redis.send('HSET', results, token, real, newer.token, real);
  await expect.poll(remote).toMatchObject({ refused: 3 });
  expect(await job(id)).toMatchObject({
    state: 'running',
    runs: [{ outcome: 'unstarted' }, { outcome: null }],
  });
});

test('TLS and a password work, and neither the password nor the key is ever shown', async () => {
  const sandbox = createSandbox();
  const [certificate, key, port] = [sandbox.path('cert.pem'), sandbox.path('key.pem'), await freePort()];
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lull -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-out', certificate, '-keyout', key], { stdio: 'ignore' });
  // prettier-ignore
  await RedisServer.start(sandbox, '--port', '0', '--tls-port', String(port), '--tls-cert-file', certificate,
    '--tls-key-file', key, '--tls-auth-clients', 'no', '--requirepass', 'open/sesame');
  const plain = `rediss://127.0.0.1:${port}`;
  const url = plain.replace('//', '//:open%2Fsesame@');
  let printed = '';
  const lull = async (...args: string[]) => {
    const { stdout, stderr } = await sandbox.lull(...args);
    printed += stdout + stderr;
    return stdout + stderr;
  };

  await lull('queue', 'set', 'away', '--remote', url);
  expect(await lull('worker', '--remote', url, '--queue', 'away')).toContain(
    'certificate that is not trusted',
  );
  sandbox.env.NODE_EXTRA_CA_CERTS = certificate;
  expect(await lull('worker', '--remote', plain, '--queue', 'away')).toContain('requires a password');
  expect(await lull('worker', '--remote', url.replace('@', '2@'), '--queue', 'away')).toContain(
    'refused the user or the password',
  );
  expect(await lull('queue', 'set', 'away', '--remote', url.replace('%2F', '/'))).toContain('cannot be read');

  // An export has no password, and applying it keeps the stored one.
  sandbox.write('lull.yaml', await lull('export'));
  await lull('apply', 'lull.yaml');
  sandbox.write('other.yaml', `queues: { other: { remote: "${url}" } }`);
  expect(await lull('apply', '--dry-run', 'other.yaml')).toContain(plain);

  await sandbox.serve();
  const worker = await startWorker(sandbox, 'one', {
    url: plain,
    env: { LULL_REMOTE_PASSWORD: 'open/sesame' },
  });
  await lull('add', '--queue', 'away', '--', 'env');
  await lull('wait', '1');
  expect(await lull('logs', '1')).toContain('WHERE=one');
  expect(await lull('doctor')).toContain('evicts nothing');
  for (const command of ['workers', 'workers --json', 'queue list --json', 'show 1 --json', 'status --json'])
    await lull(...command.split(' '));
  expect(printed + worker.printed()).not.toMatch(
    new RegExp(`sesame|${sandbox.read('../data/remote.key').trim()}`),
  );
});

test('a worker with no key, or a weak one, says what to do', async () => {
  const sandbox = createSandbox();
  const start = (...flags: string[]) =>
    sandbox.lull('worker', '--remote', 'redis://127.0.0.1:1', '--queue', 'away', ...flags);
  expect(await start()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`to ${join(sandbox.home, 'remote.key')}, or set LULL_REMOTE_KEY`),
  });
  expect(await start('--key-file', sandbox.write('key', 'short'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('too short'),
  });
});

test('a worker with the wrong key is refused, and one that started before the engine stops taking jobs', async () => {
  const { host, send, addWorker, redis } = await startRemoteHost();
  const ids = [await send('true'), await send('true'), await send('true')];
  await expect.poll(() => redis.send('ZCARD', 'lull:jobs:away:prioritized')).toBe('3');
  await host.stop('leave');
  const env = { LULL_REMOTE_KEY: 'the-key-of-another-lull' };
  await expect(addWorker('wrong', { env })).rejects.toThrow(/exited 2: .*key is not the one/);

  await redis.send('RENAME', 'lull:sample:away', 'sample');
  await redis.send('HSET', 'lull:jobs:away:meta', 'paused', '1');
  const early = await addWorker('early', { env });
  await redis.send('RENAME', 'sample', 'lull:sample:away');
  await redis.send('HDEL', 'lull:jobs:away:meta', 'paused');
  await redis.send('ZADD', 'lull:jobs:away:marker', '0', '0');
  await expect.poll(early.printed).toContain('takes no jobs');
  const right = await addWorker('right');
  for (const id of ids.slice(1)) await expect.poll(right.printed).toContain(`Job ${id} succeeded`);
});

test("the doctor checks Redis's eviction and persistence, only if a queue is remote", async () => {
  const { call, redis } = await startRemoteHost();
  const finding = async () => (await call('doctor', {})).checks.find(({ name }) => name === 'remote');
  expect(await finding()).toMatchObject({ status: 'ok' });
  await redis.send('CONFIG', 'SET', 'appendonly', 'no');
  expect(await finding()).toMatchObject({ status: 'warning', hint: 'Set appendonly to yes.' });
  await redis.send('CONFIG', 'SET', 'maxmemory-policy', 'allkeys-lru');
  expect(await finding()).toMatchObject({
    status: 'failed',
    message: expect.stringContaining('allkeys-lru'),
  });
  await redis.stop();
  expect(await finding()).toMatchObject({
    status: 'failed',
    message: expect.stringContaining('cannot be reached'),
  });
  await call('queues.remove', { name: 'away' });
  expect(await finding()).toBeUndefined();
});

test('with no remote queue, the remote code is not loaded', async () => {
  const sandbox = createSandbox();
  sandbox.env.NODE_DEBUG = 'esm,module';
  await sandbox.lull('add', '--', 'true');
  const loaded = async () =>
    (await sandbox.lull('drain')).stderr.match(/node_modules\/(bullmq|ioredis)\/|bundle\/outbox-relay/) !==
    null;
  expect(await loaded()).toBe(false);
  await sandbox.lull('queue', 'set', 'away', '--remote', `redis://127.0.0.1:${await freePort()}`);
  await sandbox.lull('add', '--queue', 'away', '--', 'true');
  expect(await loaded()).toBe(true);
});
