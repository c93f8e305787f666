import { expect, test } from 'vitest';
import { serve } from '../../../test/http-server.ts';
import { startHosted } from '../../../test/hosted.ts';
import { START } from '../../../test/world.ts';
import { createTestClock } from '../../timers/test-clock.ts';
import { responseOutcome } from './response-outcome.ts';

test.each([
  [200, 'done'],
  [299, 'done'],
  [400, 'abandon'],
  [404, 'abandon'],
  [408, 'retry'],
  [429, 'retry'],
  [500, 'retry'],
  [503, 'retry'],
])('HTTP %i means %s', (status, type) => {
  expect(responseOutcome(status, undefined, '', 0).type).toBe(type);
});

test.each([
  ['120', 120_000],
  ['Tue, 02 Mar 2027 09:05:00 GMT', 300_000],
  ['999999999999', 86_400_000],
  ['soon', undefined],
  ['-1', undefined],
])('Retry-After: %s waits %s ms', (header, afterMs) => {
  expect(responseOutcome(429, header, '', START)).toEqual({ type: 'retry', reason: '', afterMs });
});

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
  [302, { Location: '/' }, 'redirected more than 10 times'],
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
