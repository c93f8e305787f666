import { execFileSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { RedisServer } from '../../../test/redis.ts';
import { until, type Sandbox } from '../../../test/sandbox.ts';
import { mountSmallDisk } from '../../../test/small-disk.ts';
import { createSandbox } from '../../../test/world.ts';
import { catalogFile } from '../../catalog/backup-files.ts';
import { HOUR, toIso, type LogEntry } from '../../contract/index.ts';
import { logFile, readAfter, rotatedLogFile } from './reader.ts';

const entriesOf = (home: string, event: string): LogEntry[] =>
  readAfter(home, undefined).filter((entry) => entry.event === event);

async function waitFor(home: string, event: string, count = 1): Promise<LogEntry | undefined> {
  await expect.poll(() => entriesOf(home, event).length, { message: event }).toBeGreaterThanOrEqual(count);
  return entriesOf(home, event)[count - 1];
}

/** Runs `source` in each process that the sandbox starts from now on. */
function preload(sandbox: Sandbox, source: string): void {
  sandbox.env.NODE_OPTIONS = `--require ${sandbox.write('preload.cjs', source)}`;
}

function collect(
  child: ChildProcessWithoutNullStreams,
  stream: 'stdout' | 'stderr' = 'stdout',
): () => string {
  let text = '';
  child[stream].setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
  return () => text;
}

function line(id: number, more: Partial<LogEntry> = {}): string {
  const entry = {
    id,
    time: toIso(Date.now()),
    level: 'info',
    event: 'test',
    message: `m${id}`,
    pid: 1,
    fields: {},
  };
  return `${JSON.stringify({ ...entry, ...more })}\n`;
}

test('no secret reaches the log, though failures quote each kind', async () => {
  const sandbox = createSandbox();
  const { home } = sandbox;
  const redis = await RedisServer.start(sandbox, '--requirepass', 'SECRETredis');
  const server = createServer((_request, response) => response.writeHead(404).end('SECRETbody'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  mkdirSync(home);
  writeFileSync(join(home, 'remote.key'), 'SECRETkey.in.the.file\n');
  sandbox.env.MY_API_TOKEN = 'SECRETinherited';
  preload(
    sandbox,
    `process.on('SIGUSR2', () => { throw new Error(require('fs').readFileSync('${sandbox.path('thrown')}', 'utf8')); });`,
  );
  const engine = sandbox.spawn('serve', '--web', '0');
  await once(engine.stdout, 'data');
  const token = readFileSync(join(home, 'web-token'), 'utf8').trim();

  await sandbox.json('add', '--env', 'A=SECRETvariable', '--', 'echo SECREToutput $A; exit 3');
  await sandbox.json('add', '--', 'SECRETprogram', 'SECRETargument');
  await sandbox.json(
    'add',
    '--http',
    `${address}/SECRETpath?key=SECRETquery`,
    '--header',
    'X-Key: SECRETheader',
  );
  await waitFor(home, 'job.failed', 3);

  await sandbox.json('queue', 'set', 'far', '--remote', redis.url.replace('//', '//:SECRETwrong@'));
  expect((await waitFor(home, 'redis.lost'))?.message).toBe(
    'Queue "far" cannot hand over jobs. Redis at [hidden] has refused the user or the password.',
  );
  await redis.send('-a', 'SECRETredis', 'config', 'set', 'requirepass', 'SECRETwrong');
  await waitFor(home, 'redis.reconnected');

  // SQLite's error for a bad JSON path quotes the path, which is here the job's command.
  const db = new Database(catalogFile(home));
  db.exec(
    `CREATE TRIGGER fault BEFORE INSERT ON jobs BEGIN SELECT json_extract('{}', new.name || new.payload); END`,
  );
  db.close();
  expect(
    (await sandbox.lull('add', '--env', 'B=SECRETpayload', '--', "echo 'SECRETcommand'")).stderr,
  ).toContain('SECRETcommand');
  expect(await waitFor(home, 'api.failed')).toMatchObject({ fields: { method: 'jobs.add' } });
  await waitFor(home, 'catalog.commit-failed');

  sandbox.write(
    'thrown',
    `${token} SECRETkey.in.the.file SECRETinherited ${address}/SECREThook redis://:SECRETredis@x A=SECRETvariable`,
  );
  const stderr = collect(engine, 'stderr');
  engine.kill('SIGUSR2');
  await once(engine, 'close');
  expect(stderr()).toContain(token);
  await waitFor(home, 'process.uncaught');

  const written = readFileSync(logFile(home), 'utf8');
  expect(written).not.toMatch(new RegExp(`SECRET|${token}|127\\.0\\.0\\.1`));
  expect(entriesOf(home, 'job.failed').map(({ message }) => message)).toContain(
    'Job 1 failed with exit code 3.',
  );
});

test.each([
  ['uncaughtException', `throw new TypeError('planted')`],
  ['unhandledRejection', `void Promise.reject(new TypeError('planted'))`],
])(
  'an %s is recorded with its stack and still ends the engine, and the next start says it crashed',
  async (origin, fault) => {
    const sandbox = createSandbox();
    preload(sandbox, `process.on('SIGUSR2', () => { ${fault}; });`);
    const engine = await sandbox.serve();
    const stderr = collect(engine, 'stderr');
    engine.kill('SIGUSR2');
    expect(await once(engine, 'close')).toEqual([1, null]);
    expect(stderr()).toContain('TypeError: planted');

    const next = await sandbox.serve();
    next.kill();
    await once(next, 'close');
    expect(await sandbox.json('log')).toMatchObject([
      { event: 'engine.started', pid: engine.pid },
      {
        message: expect.stringContaining('TypeError: planted'),
        fields: { origin },
        stack: expect.arrayContaining([expect.stringContaining('preload.cjs')]),
      },
      { event: 'engine.started', pid: next.pid },
      { event: 'recovery.ended', level: 'error', fields: { afterCrash: true } },
      { event: 'engine.stopped', fields: { cause: 'signal' } },
    ]);
  },
);

test('a successful job writes nothing, and a backup and a lost keeper are recorded', async () => {
  const sandbox = createSandbox();
  await sandbox.json('settings', '--keep-backups', '0');
  await sandbox.serve();
  await sandbox.json('add', '--', 'true');
  await sandbox.json('wait', '1');
  await sandbox.json('backup');
  expect(await sandbox.json('log')).toMatchObject([{ event: 'engine.started' }, { event: 'backup.made' }]);

  await sandbox.json('add', '--', `echo yes > started; ${until('go')}`);
  await expect.poll(() => sandbox.read('started')).not.toBe('');
  for (const pid of sandbox.keepers()) process.kill(pid, 'SIGKILL');
  expect(await waitFor(sandbox.home, 'recovery.ended')).toMatchObject({
    message: expect.stringMatching(/Reclaimed job: 2\. The keeper is the process that runs commands\.$/),
    fields: { cause: 'keeper', reclaimed: 1 },
  });
});

test('a keeper that cannot start is recorded', async () => {
  const sandbox = createSandbox();
  preload(sandbox, `process.execPath = '/bin/false';`);
  await sandbox.serve();
  await sandbox.json('add', '--', 'true');
  expect((await waitFor(sandbox.home, 'command.delayed'))?.message).toMatch(/keeper .* could not be started/);
});

test('a start that fails on a damaged catalog is recorded, and lull log reads it', async () => {
  const sandbox = createSandbox();
  await sandbox.json('add', '--', 'true');
  writeFileSync(catalogFile(sandbox.home), 'garbage '.repeat(1000));
  expect((await sandbox.lull('serve')).code).toBe(3);
  expect(await sandbox.lull('log')).toEqual({
    code: 0,
    stdout: expect.stringMatching(
      /^[\d-]+ [\d:]+ {2}error {4}The engine could not start\. The catalog .* is damaged .*\n$/,
    ),
    stderr: '',
  });
});

test('a move of the data folder is recorded in the moved folder', async () => {
  const sandbox = createSandbox();
  await sandbox.serve();
  const moved = sandbox.path('moved');
  renameSync(sandbox.home, moved);
  expect(await waitFor(moved, 'engine.stopped')).toMatchObject({ fields: { cause: 'folder' } });
  expect(entriesOf(moved, 'folder.changed')[0]?.message).toContain('was moved');
  expect(existsSync(sandbox.home)).toBe(false);
});

test('what happened on a full disk is in the log once there is room', async ({ skip }) => {
  const sandbox = createSandbox();
  const disk = await mountSmallDisk(sandbox, skip);
  await sandbox.serve();
  // With its last page full, the log has no room for even part of an entry.
  const file = logFile(disk.home);
  appendFileSync(file, '\n'.repeat(65_536 - readFileSync(file).length));
  disk.fill();
  expect((await sandbox.lull('add', '--', 'true')).stderr).toContain('the disk is full');
  expect(entriesOf(disk.home, 'catalog.commit-failed')).toEqual([]);
  disk.makeRoom();
  await sandbox.json('stop');
  expect(entriesOf(disk.home, 'catalog.commit-failed')[0]?.message).toContain('the disk is full');
});

test("a pipe in the log's place blocks neither the engine nor lull log", async () => {
  const sandbox = createSandbox();
  mkdirSync(sandbox.home);
  execFileSync('mkfifo', [logFile(sandbox.home)]);
  await sandbox.serve();
  expect(await sandbox.json('log')).toEqual([]);
  expect((await sandbox.json('stop')).engine).not.toBeNull();
});

test('lull log filters and limits the entries of both files, and passes no control character on', async () => {
  const sandbox = createSandbox();
  expect((await sandbox.lull('log')).stdout).toMatch(/^The log is empty\./);
  expect(existsSync(sandbox.home)).toBe(false);
  mkdirSync(sandbox.home);
  writeFileSync(
    rotatedLogFile(sandbox.home),
    line(1, { level: 'error', time: toIso(Date.now() - 3 * HOUR) }) + line(2),
  );
  const hostile = '\u001b[2J\u009b2J\u202e\nforged';
  writeFileSync(
    logFile(sandbox.home),
    `${line(3, { level: 'warning', message: hostile, stack: [hostile] })}${line(4, { stack: [hostile] })}{"torn`,
  );

  const ids = async (...flags: string[]): Promise<number[]> =>
    (await sandbox.json('log', ...flags)).map(({ id }: LogEntry) => id);
  expect(await ids()).toEqual([1, 2, 3, 4]);
  expect(await ids('--limit', '3')).toEqual([2, 3, 4]);
  expect(await ids('--level', 'warning')).toEqual([1, 3]);
  expect(await ids('--since', '2h')).toEqual([2, 3, 4]);
  expect(await ids('--level', 'error', '--since', toIso(Date.now() - 4 * HOUR))).toEqual([1]);
  const { stdout } = await sandbox.lull('log');
  expect(stdout.trimEnd().split('\n')).toHaveLength(5);
  for (const printed of [stdout, (await sandbox.lull('log', '--json')).stdout])
    expect(printed.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);

  expect(await sandbox.lull('log', '12')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('you probably meant: lull logs 12'),
  });
  expect(await sandbox.lull('log', '--since', 'yesterday')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a duration such as 12h'),
  });
  expect((await sandbox.lull('log', '--limit', '2')).stderr).toMatch(/^Left out 2 older entries\./);
  expect((await sandbox.lull('log', '--limit', '4')).stderr).toBe('');
});

test('lull log --follow prints each entry once, across a rotation', async () => {
  const sandbox = createSandbox();
  const file = logFile(sandbox.home);
  mkdirSync(sandbox.home);
  writeFileSync(file, line(1));
  const printed = collect(sandbox.spawn('log', '--follow', '--json'));
  const ids = (): unknown[] =>
    printed()
      .split('\n')
      .slice(0, -1)
      .map((text) => JSON.parse(text).id);
  await expect.poll(ids).toEqual([1]);
  appendFileSync(file, line(2));
  renameSync(file, rotatedLogFile(sandbox.home));
  writeFileSync(file, line(3));
  await expect.poll(ids).toEqual([1, 2, 3]);
  appendFileSync(file, line(4));
  await expect.poll(ids).toEqual([1, 2, 3, 4]);
});

test('pino is loaded by an engine, and not by the library or by a command that talks to one', async () => {
  const sandbox = createSandbox();
  // pino opens this channel as it loads, whether it is bundled or not.
  preload(
    sandbox,
    `const channels = require('diagnostics_channel');
     const { tracingChannel } = channels;
     channels.tracingChannel = (name) => {
       if (/^pino/.test(name)) require('fs').appendFileSync('${sandbox.path('loaded')}', process.pid + ' ');
       return tracingChannel(name);
     };`,
  );
  const engine = await sandbox.serve();
  await sandbox.json('status');
  await sandbox.json('log');
  const library = join(import.meta.dirname, '../../../dist/index.js');
  execFileSync(process.execPath, [library], { cwd: sandbox.work, env: sandbox.env });
  expect(sandbox.read('loaded')).toBe(`${engine.pid} `);
});
