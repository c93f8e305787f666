import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../../../test/http-server.ts';
import { startHosted } from '../../../test/hosted.ts';
import { createSandbox, START } from '../../../test/world.ts';
import { createTestClock } from '../../timers/test-clock.ts';

test('a GET is tried again at the time that the server asks for, and its response is the output', async () => {
  const clock = createTestClock(START);
  const { add, call, finished, output } = await startHosted({ clock });
  const { url, seen } = await serve((response) =>
    seen.length === 1 ? response.writeHead(503, { 'Retry-After': '7' }).end() : response.end('hello'),
  );
  const id = await add({ http: { url } });
  await expect
    .poll(() => call('jobs.get', { id }))
    .toMatchObject({ state: 'pending', runAt: '2027-03-02T09:00:07.000Z' });
  await clock.advance(7000);
  expect(await finished(id)).toMatchObject({
    state: 'succeeded',
    attempts: 2,
    maxAttempts: 5,
    onCrash: 'rerun',
  });
  expect(await output(id)).toBe('HTTP 200 OK\n\nhello');
});

test('a POST is sent once by default, and fails on a crash', async () => {
  const { run } = await startHosted();
  const { url, seen } = await serve((response) => response.writeHead(500).end());
  expect(await run({ http: { url, body: 'né' } })).toMatchObject({
    state: 'failed',
    maxAttempts: 1,
    onCrash: 'fail',
  });
  expect(seen).toMatchObject([{ method: 'POST', body: 'né' }]);
});

test('a network error is a retry, and so is a body that breaks off', async () => {
  const { run } = await startHosted();
  const { url, seen } = await serve((response) => {
    if (seen.length === 1) response.destroy();
    else response.writeHead(200, { 'Content-Length': 99 }).write('half', () => response.destroy());
  });
  const job = await run({ http: { url }, attempts: 2, backoffMs: 1 });
  expect(job.runs.map((each) => each.outcome)).toEqual(['retried', 'failed']);
});

test.each([
  [101, { Upgrade: 'x', Connection: 'upgrade' }, 'no usable response'],
  [302, { Location: '/' }, 'redirected more than 50 times'],
])('a server that always returns %i fails the job, and does not hang it', async (status, headers, reason) => {
  const { run } = await startHosted();
  const { url } = await serve((response) => response.writeHead(status, headers).end());
  expect((await run({ http: { url }, attempts: 1 })).reason).toContain(reason);
});

test('a header takes its token from the env file, and the token stays out of the job and its output', async () => {
  const { run, sandbox } = await startHosted();
  sandbox.write('.env', 'TOKEN=s3cret');
  const { url, seen } = await serve((response, { headers }) => response.end(headers.authorization));
  const job = await run({
    http: {
      url,
      headers: [
        ['Authorization', 'Bearer ${TOKEN}'],
        ['X-Key', '$TOKEN $2b$10'],
      ],
    },
    envFile: '.env',
  });
  expect(seen[0]?.headers).toMatchObject({ authorization: 'Bearer s3cret', 'x-key': 's3cret $2b$10' });
  expect(job.output).toContain('Bearer [hidden]');
  expect(JSON.stringify(job)).not.toContain('s3cret');
});

test.each([
  ['OTHER=1', 'names the variable TOKEN, which is not set'],
  ['TOKEN="a\\nX-Evil: 1"', 'would hold a line break'],
])('with the env file %s, nothing is sent', async (content, reason) => {
  const { run, sandbox } = await startHosted();
  sandbox.write('.env', content);
  const { url, seen } = await serve((response) => response.end());
  expect((await run({ http: { url, headers: [['X-Key', '${TOKEN}']] }, envFile: '.env' })).reason).toContain(
    reason,
  );
  expect(seen).toEqual([]);
});

test('a redirect to another origin gets no headers, and a POST is not turned into a GET', async () => {
  const { run } = await startHosted();
  const other = await serve((response) => response.end());
  const { url } = await serve((response) => response.writeHead(302, { Location: other.url }).end());
  expect((await run({ http: { url, headers: [['X-Key', 'secret']] } })).state).toBe('succeeded');
  expect(await run({ http: { url, method: 'post' } })).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining(other.url),
  });
  expect(other.seen.map(({ headers }) => headers['x-key'])).toEqual([undefined]);
});

test('a POST that a stop interrupts is not sent again', async () => {
  const { add, host, sandbox } = await startHosted();
  const { url, seen } = await serve(() => {});
  const id = await add({ http: { url, method: 'POST' } });
  await expect.poll(() => seen).toHaveLength(1);
  await host.stop('interrupt');
  expect(await (await startHosted({}, sandbox)).finished(id)).toMatchObject({
    state: 'failed',
    runs: [{ outcome: 'lost' }],
  });
});

test('a request that gets no response times out after a minute', async () => {
  const clock = createTestClock(START);
  const { add, call, finished } = await startHosted({ clock });
  const { url, seen } = await serve(() => {});
  const id = await add({ http: { url }, attempts: 1 });
  await expect.poll(() => seen).toHaveLength(1);
  await clock.advance(59_999);
  expect((await call('jobs.get', { id })).state).toBe('running');
  await clock.advance(1);
  expect((await finished(id)).reason).toBe('Timed out after 1m');
});

test('an address takes variables, encoded unless they start it, and their values stay out of the job', async () => {
  const { run, sandbox } = await startHosted();
  const { url, seen } = await serve((response, request) => response.writeHead(404).end(request.url));
  const { origin, host, port } = new URL(url);
  sandbox.write('.env', `KEY="s3cret/&é"\nBASE=${origin}/v1\nHOST=${host}\nPORT=${port}`);
  for (const start of ['${BASE}', 'http://${HOST}/v1', 'http://127.0.0.1:${PORT}/v1']) {
    const job = await run({ http: { url: `${start}/ping?key=\${KEY}&$top=1` }, envFile: '.env' });
    expect(job.output).toContain('key=[hidden]&');
    expect(JSON.stringify(job)).not.toContain('s3cret');
  }
  expect(seen.map((request) => request.url)).toEqual(Array(3).fill('/v1/ping?key=s3cret%2F%26%C3%A9&$top=1'));
});

test.each([
  ['${TOKEN}', {}, 'The address names the variable TOKEN, which is not set'],
  ['', { BASE: 'nowhere' }, 'With its variables filled in'],
])('an address that cannot be filled in fails at once: %s %o', async (path, env, reason) => {
  const { run } = await startHosted();
  const { url, seen } = await serve((response) => response.end());
  const job = await run({ http: { url: `\${BASE}${path}` }, env: { BASE: url, ...env } });
  expect(job).toMatchObject({ state: 'failed', attempts: 1, reason: expect.stringContaining(reason) });
  expect(seen).toEqual([]);
});

test('a body of JSON or of a form gets its Content-Type, unless the job names one', async () => {
  const { run } = await startHosted();
  const { url, seen } = await serve((response) => response.end());
  for (const body of [' {"a": 1}', '[1]', 'a=1&b=x%20y', '{broken', 'Backup done'])
    await run({ http: { url, body } });
  await run({ http: { url, body: '{}', headers: [['content-type', 'text/plain']] } });
  expect(seen.map(({ headers }) => headers['content-type'])).toEqual([
    'application/json',
    'application/json',
    'application/x-www-form-urlencoded',
    undefined,
    undefined,
    'text/plain',
  ]);
});

test('an answer that cannot be read fails the job, and the request is not sent again', async () => {
  const { run } = await startHosted();
  const { url, seen } = await serve((response) => response.socket?.end('switched on'));
  expect(await run({ http: { url }, backoffMs: 1 })).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('its answer is not valid HTTP'),
  });
  expect(seen).toHaveLength(1);
});

test("a request uses the proxy of the login shell's profile, and a job can name another", async () => {
  const sandbox = createSandbox();
  const [usual, other] = [
    await serve((response) => response.end()),
    await serve((response) => response.end()),
  ];
  writeFileSync(join(sandbox.env.HOME ?? '', '.profile'), `export http_proxy=${usual.url}`);
  sandbox.write('.env', `HTTP_PROXY=${other.url}`);
  const { run } = await startHosted({}, sandbox);
  await run({ http: { url: (await serve((response) => response.end())).url } });
  await run({ http: { url: 'http://service.invalid/a' }, attempts: 1 });
  await run({ http: { url: 'http://service.invalid/b' }, attempts: 1, envFile: '.env' });
  expect([usual.seen, other.seen]).toMatchObject([
    [{ url: 'http://service.invalid/a' }],
    [{ url: 'http://service.invalid/b' }],
  ]);
});
