import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { serve as serveHttp } from '../../../test/http-server.ts';
import { serve } from '../../../test/served.ts';
import { kill, leftovers, temporaryIn } from '../../../test/staged.ts';
import { createSandbox } from '../../../test/world.ts';
import type { NewJob } from '../../contract/index.ts';

const LARGE = randomBytes(30e6);
const ZIPPED = gzipSync('plain');

async function setUp() {
  const sandbox = createSandbox();
  const { url } = await serveHttp((response, request) => {
    if (request.url === '/large') response.end(LARGE);
    else if (request.url === '/zipped') response.writeHead(200, { 'content-encoding': 'gzip' }).end(ZIPPED);
    else if (request.url === '/latin')
      response.writeHead(200, { 'content-type': 'text/csv; charset=latin1' }).end(Buffer.from([0xe9]));
    else if (request.url === '/missing') response.writeHead(404).end('No such report');
    else if (request.url === '/empty') response.writeHead(204).end();
    else
      response
        .writeHead(200, { 'content-length': LARGE.length })
        .write(LARGE.subarray(0, 2e6), () => request.url === '/cut' && response.destroy());
  });
  const served = await serve(sandbox);
  const start = (path: string, out: string, options: NewJob = {}) =>
    served.add({ http: { url: url + path }, out, attempts: 1, ...options });
  async function fetch(path: string, out: string, options?: NewJob) {
    const id = await start(path, out, options);
    await served.expectJob(id, { finishedAt: expect.any(String) });
    return {
      ...(await served.call('jobs.get', { id })),
      output: (await served.call('jobs.output', { id })).text,
    };
  }
  return { sandbox, ...served, start, fetch, bytesOf: (name: string) => readFileSync(sandbox.path(name)) };
}

test('a response is saved whole and as it was sent, and is not in the output', async () => {
  const { sandbox, fetch, bytesOf } = await setUp();
  const options = {
    expect: ['fresh:new/large', 'check:test -s {out} -a ! -e new/large'],
    finally: 'test -s new/large',
  };
  const job = await fetch('large', 'new/large', options);
  expect(job).toMatchObject({ result: 'ok', outPath: sandbox.path('new/large') });
  expect(job.output).toContain(`HTTP 200 OK\n\nReceived 30 MB for ${job.outPath}\n`);
  expect(bytesOf('new/large').equals(LARGE)).toBe(true);

  await Promise.all([fetch('zipped', 'a.txt'), fetch('zipped', 'a.txt.gz'), fetch('latin', 'a.csv')]);
  expect(['a.txt', 'a.txt.gz', 'a.csv'].map(bytesOf)).toEqual([
    Buffer.from('plain'),
    ZIPPED,
    Buffer.from([0xe9]),
  ]);
  expect(leftovers(sandbox)).toEqual([]);
});

test('a response that fails, breaks off, stalls, is empty or is not as expected leaves the earlier result', async () => {
  const { sandbox, fetch } = await setUp();
  sandbox.write('r', 'earlier');
  expect(await fetch('missing', 'r')).toMatchObject({
    state: 'failed',
    output: expect.stringContaining('No such report'),
  });
  expect((await fetch('cut', 'r')).state).toBe('failed');
  expect((await fetch('stall', 'r', { timeoutMs: 1000 })).reason).toContain('Timed out');
  expect((await fetch('empty', 'r')).reason).toContain('what it wrote is empty');
  expect((await fetch('zipped', 'r', { expect: ['no-output:plain'] })).state).toBe('failed');
  expect([sandbox.read('r'), leftovers(sandbox)]).toEqual(['earlier', []]);
});

test('half a download goes at a cancel, and after a crash at the next recovery', async () => {
  const { sandbox, engine, call, start, expectJob } = await setUp();
  const [cancelled] = [await start('stall', 'a'), await start('stall', 'b')];
  await expect.poll(() => temporaryIn(sandbox.work)).toHaveLength(4);
  await call('jobs.cancel', { ids: [cancelled] });
  await expectJob(cancelled, { state: 'cancelled' });
  expect(temporaryIn(sandbox.work)).toHaveLength(2);

  await kill(engine.pid);
  expect(await sandbox.json('recover')).toMatchObject({ reclaimed: 1 });
  expect([sandbox.read('a'), sandbox.read('b'), leftovers(sandbox)]).toEqual(['', '', []]);
});
