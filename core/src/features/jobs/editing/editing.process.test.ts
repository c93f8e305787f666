import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ended, ranIn, specOf, withFiles } from '../../../../test/batches.ts';
import { startHosted, type Hosted } from '../../../../test/hosted.ts';
import { startRemoteHost } from '../../../../test/remote.ts';
import { until } from '../../../../test/sandbox.ts';
import { openUpgraded } from '../../../../test/upgraded.ts';
import { createSandbox, note, START } from '../../../../test/world.ts';
import { catalogFile } from '../../../catalog/backup-files.ts';
import {
  actionOf,
  HOUR,
  NEED_SYNTAXES,
  splitNeed,
  type JobChanges,
  type NewJob,
} from '../../../contract/index.ts';
import { decodeGate } from '../../../queue/gate.ts';
import { addToGate, readDefinition } from '../../../queue/store/edit-job.ts';
import { enqueue } from '../../../queue/store/enqueue.ts';
import { createTestClock } from '../../../timers/test-clock.ts';

const ADDRESS = 'http://127.0.0.1:1/';
const atRest = (): Promise<Hosted> => startHosted({ serves: false });

/** The host's catalog, as a program opens it. */
const contextOf = ({ sandbox }: Hosted) => openUpgraded(sandbox.home).context;

/** All that a job runs by. */
function stored(hosted: Hosted, id: number) {
  const { payload, gate, ...rest } = readDefinition(contextOf(hosted), id);
  const { needs, locks } = decodeGate(gate);
  return { ...rest, needs, locks, payload: JSON.parse(payload) as unknown };
}

const notes = async ({ call }: Hosted, id: number, event: string): Promise<(string | null)[]> =>
  (await call('jobs.get', { id })).journal.flatMap((entry) => (entry.event === event ? [entry.note] : []));

const stateOf = ({ call }: Hosted, id: number) =>
  expect.poll(async () => (await call('jobs.get', { id })).state);

describe('a round trip loses nothing', () => {
  const NEEDS = [
    'ac',
    'battery:40',
    'online',
    'online:[::1]:445',
    'unmetered',
    'path:drive',
    'free:1234567B:a:b',
    'no-process:steam',
    'check:test -e x',
  ];
  const STEPS = `steps: [{ run: one, lock: own, ping: "${ADDRESS}secret" }, { http: "${ADDRESS}", needs: "check:true" }]`;
  const path = '/opt/tools:/bin';

  test('the needs below are of every kind', () => {
    expect(NEEDS.map((need) => splitNeed(need).syntax)).toEqual(NEED_SYNTAXES);
  });

  test.each<[string, NewJob]>([
    ['needs', { command: ['ls', '-l', 'a b'], path, needs: NEEDS, while: NEEDS.slice(0, 3) }],
    ['a sealed ping', { command: 'true', ping: `${ADDRESS}secret` }],
    [
      'a request whose folder only its check has',
      { http: { url: ADDRESS }, path, needs: ['check:true'], env: { A: 'b' } },
    ],
    [
      'a request that departs from each default',
      { http: { url: ADDRESS, method: 'GET', body: 'x' }, attempts: 1, onCrash: 'fail' },
    ],
    ['a pass', { batch: 'b', onSuccess: 'true', path, attempts: 2 }],
    [
      'a workflow',
      {
        workflow: { text: STEPS, fileName: '/a/v1.2.yml' },
        path,
        queue: 'idle',
        priority: 'low',
        lock: ['x'],
      },
    ],
    [
      'a workflow that is given the lock of its step',
      { workflow: { text: STEPS }, lock: ['own'], onFailure: 'true' },
    ],
  ])('of %s', async (_what, spec) => {
    const hosted = await atRest();
    const { call, add, sandbox } = hosted;
    await call('batches.start', { name: 'b', folder: sandbox.work, job: { command: 'true' } });
    const id = await add(spec);
    const before = stored(hosted, id);
    const copy = await call('jobs.copy', { id });
    const read = await call('jobs.spec', { id });
    const added = await call('jobs.add', read.spec);
    await call('jobs.edit', { id, changes: { name: 'Other' } });
    expect([stored(hosted, copy.id), stored(hosted, added.id), stored(hosted, id)]).toEqual([
      before,
      before,
      { ...before, name: 'Other' },
    ]);
    expect([copy.changes, JSON.stringify(read)]).toEqual([[], expect.not.stringContaining('secret')]);
  });

  test('of a drive that is away', async () => {
    const hosted = await atRest();
    const needs = [{ type: 'path', path: '/media/away', mounted: true } as const];
    const id = await hosted.add('true');
    addToGate(contextOf(hosted), id, { needs });
    await hosted.call('jobs.edit', { id, changes: { command: 'false' } });
    const copy = await hosted.call('jobs.copy', { id });
    expect([stored(hosted, id).needs, stored(hosted, copy.id).needs]).toEqual([needs, needs]);
  });

  test.each([1, 2, 3, 4, 5])('of the jobs in a catalog of format %i', async (format) => {
    const sandbox = createSandbox();
    mkdirSync(sandbox.home);
    copyFileSync(
      join(import.meta.dirname, `../../../../test/formats/format-${format}.db`),
      catalogFile(sandbox.home),
    );
    const hosted = await startHosted({ clock: createTestClock(START), serves: false }, sandbox);
    const { items } = await hosted.call('jobs.list', {});
    expect(items.length).toBeGreaterThan(5);
    for (const { id } of items) {
      expect(actionOf((await hosted.call('jobs.spec', { id })).spec)).toBeDefined();
      expect(stored(hosted, (await hosted.call('jobs.copy', { id })).id)).toEqual(stored(hosted, id));
    }
  });
});

test.each<[NewJob, JobChanges, object]>([
  [
    { http: { url: ADDRESS } },
    { body: 'x' },
    { payload: { method: 'POST' }, maxAttempts: 1, onCrash: 'fail' },
  ],
  [{ http: { url: ADDRESS }, attempts: 7 }, { method: 'PUT' }, { maxAttempts: 7, onCrash: 'fail' }],
  [{ command: 'a' }, { retryExit: [75] }, { maxAttempts: 3 }],
  [{ command: 'a', retryExit: [75] }, { retryExit: null }, { maxAttempts: 1 }],
  [{ command: 'a' }, { command: 'b' }, { name: 'b' }],
  [
    { command: 'a', name: 'Mine', stdin: 'x' },
    { http: { url: ADDRESS } },
    { name: 'Mine', kind: 'http', maxAttempts: 5 },
  ],
])('the defaults of %j follow the change %j', async (spec, changes, expected) => {
  const { call, add } = await atRest();
  const id = await add(spec);
  await call('jobs.edit', { id, changes });
  expect(await call('jobs.get', { id })).toMatchObject(expected);
});

test('an edited job keeps its id, place, key and pause, and runs as edited', async () => {
  const hosted = await startHosted();
  const { call, add, finished, sandbox } = hosted;
  await call('queues.set', { name: 'one', concurrency: 1 });
  await call('queues.pause', { name: 'one' });
  const ids: number[] = [];
  for (const word of ['a', 'b', 'c']) ids.push(await add(`echo ${word} >> log`, { queue: 'one', key: word }));
  await call('jobs.pause', { ids: [2] });
  const edited = await call('jobs.edit', {
    id: 2,
    changes: { command: 'echo B >> log', lock: ['x'] },
    delayMs: 0,
  });
  expect(edited).toMatchObject({ id: 2, key: 'b', pausedByUser: true });
  expect(await call('jobs.copy', { id: 2, delayMs: HOUR })).toMatchObject({
    id: 4,
    key: null,
    pausedByUser: false,
  });
  await call('jobs.resume', { ids: [2] });
  await call('queues.resume', { name: 'one' });
  for (const id of ids) await finished(id);
  expect(sandbox.read('log')).toBe('a\nB\nc\n');
});

test('the journals say what changed, and hold no free text', async () => {
  const hosted = await atRest();
  const id = await hosted.add('curl -u me:hunter1', { env: { TOKEN: 'hunter2' }, timeoutMs: 60_000 });
  const changes = {
    command: 'curl',
    env: { TOKEN: 'hunter3' },
    timeoutMs: null,
    stdin: 'hunter4',
    before: 'hunter5',
    ping: `${ADDRESS}hunter6`,
  };
  const edited = await hosted.call('jobs.edit', { id, changes });
  expect(JSON.stringify(edited.changes)).not.toMatch(/hunter[2346]/);
  await hosted.call('jobs.edit', { id, changes });
  await hosted.call('jobs.copy', { id, changes: { queue: 'idle' } });
  expect(await notes(hosted, id, 'edited')).toEqual([
    expect.stringMatching(/^Command: changed\. Timeout: 1m → none\. Variables: changed/),
  ]);
  expect(JSON.stringify(await notes(hosted, id, 'edited'))).not.toContain('hunter');
  expect([await notes(hosted, id, 'copied'), await notes(hosted, 2, 'copied')]).toEqual([
    ['As job 2'],
    ['From job 1. Queue: default → idle'],
  ]);
});

test.each<[JobChanges, string]>([
  [{ queue: 'idel' }, 'no queue named "idel"'],
  [{ batch: 'none' }, 'no batch named "none"'],
  [{ okExit: [3], warnExit: [3] }, '3'],
  [{ after: [2] }, 'which waits for it'],
])('an edit with %j is refused whole', async (changes, message) => {
  const { call, add } = await atRest();
  const id = await add('true');
  await add('true', { after: [id] });
  const before = await call('jobs.get', { id });
  await expect(
    call('jobs.edit', { id, changes: { name: 'Other', ...changes }, delayMs: HOUR }),
  ).rejects.toThrow(message);
  expect(await call('jobs.get', { id })).toEqual(before);
});

test('what a job waits for is kept by an edit and a copy, and can be changed', async () => {
  const { call, add } = await atRest();
  await add('true');
  const id = await add('true', { after: [1] });
  expect(await call('jobs.edit', { id, changes: { lock: ['x'] } })).toMatchObject({ waitReason: 'after' });
  expect(await call('jobs.copy', { id })).toMatchObject({ waitReason: 'after' });
  await call('jobs.edit', { id, changes: { after: null, afterEnd: [3] } });
  expect(await call('jobs.get', { id })).toMatchObject({ after: [], afterEnd: [3] });
});

test('an edit that races with the start is either run or refused', async () => {
  const { call, add, finished, output } = await startHosted();
  const outcomes = new Set<boolean>();
  for (const isLate of [false, true]) {
    await call('queues.pause', { name: 'default' });
    const id = await add(`echo old; ${until('/')}`);
    if (isLate) {
      await call('queues.resume', { name: 'default' });
      await expect.poll(async () => (await call('jobs.get', { id })).state).not.toBe('pending');
    }
    const [edit] = await Promise.allSettled([
      call('jobs.edit', { id, changes: { command: 'echo new' } }),
      call('queues.resume', { name: 'default' }),
    ]);
    const isAccepted = edit.status === 'fulfilled';
    outcomes.add(isAccepted);
    expect([(await finished(id)).name === 'echo new', await output(id)]).toEqual([
      isAccepted,
      isAccepted ? 'new\n' : 'old\n',
    ]);
  }
  expect(outcomes.size).toBe(2);
});

test('a job that waits to retry keeps that wait, and only a new command gets all its attempts again', async () => {
  const { call, add, finished } = await startHosted();
  const id = await add('echo 1 > "$LULL_CARRY"; exit 1', { attempts: 2, backoffMs: HOUR });
  const job = () => call('jobs.get', { id });
  await expect.poll(job).toMatchObject({ waitReason: 'backoff' });
  await call('jobs.edit', { id, changes: { timeoutMs: HOUR } });
  expect(await job()).toMatchObject({ waitReason: 'backoff', maxAttempts: 2, carry: '1\n' });
  await call('jobs.edit', { id, changes: { command: 'true' } });
  expect(await job()).toMatchObject({ waitReason: 'backoff', maxAttempts: 3, carry: null });
  await call('jobs.edit', { id, delayMs: 0 });
  expect((await finished(id)).state).toBe('succeeded');
});

test('the job of a schedule, a batch or a workflow takes only a start time, and its copy belongs to none', async () => {
  const hosted = await atRest();
  const { call, sandbox } = hosted;
  sandbox.write('in/a', 'x');
  await call('schedules.add', { name: 's', cron: '@yearly', job: { command: 'true' } });
  await call('schedules.run', { name: 's' });
  await call('workflows.start', { text: 'steps: [run: "true"]' });
  await call('batches.start', specOf(hosted, 'cat {}', { name: 'in' }));
  await expect.poll(async () => (await call('jobs.list', {})).items).toHaveLength(3);
  for (const [index, owner] of ['schedule "s"', 'workflow 1', 'batch "in"'].entries()) {
    const id = index + 1;
    await expect(call('jobs.edit', { id, changes: { priority: 'low' } })).rejects.toThrow(
      `belongs to ${owner}`,
    );
    expect(await call('jobs.edit', { id, delayMs: HOUR })).toMatchObject({ changes: [{ field: 'runAt' }] });
    expect(await call('jobs.copy', { id })).toMatchObject({
      schedule: null,
      batch: null,
      workflowId: null,
      warnings: [expect.stringContaining(owner)],
    });
  }
});

test("a step's request needs a body of its own to be copied", async () => {
  const { call } = await startHosted();
  await call('workflows.start', {
    text: `steps: [{ name: a, run: echo }, { http: { url: "${ADDRESS}", bodyFrom: a }, queue: idle }]`,
  });
  await expect.poll(async () => (await call('jobs.list', {})).items).toHaveLength(2);
  await expect(call('jobs.copy', { id: 2 })).rejects.toThrow('the result of step "a"');
  expect(await call('jobs.copy', { id: 2, changes: { body: 'x' } })).toMatchObject({ id: 3 });
});

test("copies of a file's job take turns with it, hold its batch while they run, and do not count", async () => {
  const hosted = await withFiles('a');
  const { call, finished, sandbox } = hosted;
  const logging = (word: string): string => `echo ${word} {name} >> ../log; ${until(`../${word}`)}`;
  await call('batches.start', specOf(hosted, `${logging('own')}; exit 1`, { name: 'in' }));
  await expect.poll(() => ranIn(hosted)).toEqual(['own a']);
  for (const word of ['first', 'second'])
    await call('jobs.copy', { id: 1, changes: { command: logging(word) } });
  expect((await call('jobs.get', { id: 2 })).waitingFor).toBe('its turn after job 1');

  sandbox.write('own');
  await stateOf(hosted, 2).toBe('running');
  expect((await call('jobs.get', { id: 3 })).waitingFor).toBe('its turn after job 2');
  await call('jobs.retry', { ids: [1] });
  expect((await call('jobs.get', { id: 1 })).waitingFor).toBe('its turn after job 2');
  for (const word of ['first', 'second']) sandbox.write(word);
  await finished(3);
  expect(sandbox.read('log')).toBe('own a\nfirst a\nown a\nsecond a\n');
  expect(await ended(hosted)).toMatchObject({ total: 1, done: 0, counts: { failed: 1 } });
});

test("a copy and its batch replace each other's result, and never a file that neither made", async () => {
  const hosted = await withFiles('a');
  const { call, finished, sandbox } = hosted;
  const job = { out: '../out/{name}' };
  await call('batches.start', specOf(hosted, `${until('../go')}; echo own > {out}`, { name: 'in', job }));
  await expect.poll(async () => (await call('jobs.list', {})).items).toHaveLength(1);
  const copy = async (word: string) =>
    (await call('jobs.copy', { id: 1, changes: { command: `echo ${word} > {out}` } })).id;
  const resultAfter = async (id: number) => [(await finished(id)).state, sandbox.read('out/a')];
  const early = await copy('early');
  sandbox.write('go');
  expect(await resultAfter(early)).toEqual(['succeeded', 'early\n']);
  expect(await resultAfter(await copy('late'))).toEqual(['succeeded', 'late\n']);
  await call('jobs.retry', { ids: [1], anyState: true });
  expect(await resultAfter(1)).toEqual(['succeeded', 'own\n']);
  sandbox.write('out/a', 'by hand');
  expect(await resultAfter(await copy('last'))).toEqual(['failed', 'by hand']);
});

test("a copy of a list's job keeps its line, also in a new address", async () => {
  const { call, sandbox } = await atRest();
  const from = sandbox.write('list', 'a b\n');
  await call('batches.start', {
    name: 'l',
    folder: sandbox.work,
    from,
    job: { http: { url: `${ADDRESS}{}` } },
  });
  await expect.poll(async () => (await call('jobs.list', {})).items).toHaveLength(1);
  await call('jobs.copy', { id: 1, changes: { http: { url: `${ADDRESS}v2/{}` } } });
  expect(await call('jobs.get', { id: 2 })).toMatchObject({
    batch: null,
    payload: { line: 'a b', url: `${ADDRESS}v2/a%20b` },
  });
  await call('jobs.copy', { id: 2, changes: { command: 'echo {}' } });
  expect(await call('jobs.get', { id: 3 })).toMatchObject({ payload: { line: 'a b', command: 'echo {}' } });
});

test('of a task in code, only the options of the queue can be changed', async () => {
  const hosted = await atRest();
  const { call } = hosted;
  const { id } = enqueue(contextOf(hosted), note, 'hello', { attempts: 9 });
  await expect(call('jobs.edit', { id, changes: { command: 'true' } })).rejects.toThrow(
    "defined in a program's code",
  );
  await call('jobs.edit', { id, changes: { priority: 'high', lock: ['x'] } });
  const copy = await call('jobs.copy', { id, changes: { queue: 'idle' } });
  expect(await call('jobs.get', { id: copy.id })).toMatchObject({
    kind: 'note',
    name: 'hello',
    payload: 'hello',
    maxAttempts: 9,
    priority: 'high',
    lock: ['x'],
    queue: 'idle',
  });
});

test('a copy of a job whose queue has been removed needs another queue', async () => {
  const { call, add } = await atRest();
  await call('queues.set', { name: 'night', when: 'manual' });
  const id = await add('true', { queue: 'night' });
  await call('jobs.cancel', { ids: [id] });
  await call('queues.remove', { name: 'night' });
  await expect(call('jobs.copy', { id })).rejects.toThrow('"night", which has been removed');
  expect(await call('jobs.copy', { id, changes: { queue: null } })).toMatchObject({ queue: 'default' });
});

test('a job that was handed to Redis is edited once a pause has taken it back', async () => {
  const hosted = await startRemoteHost();
  const { call, send, finished, output } = hosted;
  const id = await send('echo old');
  const edit = () => call('jobs.edit', { id, changes: { command: 'echo new' } });
  await stateOf(hosted, id).toBe('running');
  await expect(edit()).rejects.toThrow('handed to the workers');
  await call('jobs.pause', { ids: [id] });
  await stateOf(hosted, id).toBe('pending');
  await edit();
  await call('jobs.resume', { ids: [id] });
  await hosted.addWorker('w');
  await finished(id);
  expect(await output(id)).toBe('new\n');
});

test('the command line says what changed, warns as adding does, and refuses what it cannot do', async () => {
  const sandbox = createSandbox();
  await sandbox.lull('add', '--timeout', '1m', '--env', 'A=1', '--', 'echo old');
  const edited = await sandbox.lull(
    'edit',
    '1',
    '--unset',
    'timeout',
    '--env',
    'B=2',
    '--',
    'echo $A$B | cat',
  );
  expect(edited.stdout).toBe(
    'Changed job 1.\n  Command: echo old → echo $A$B | cat\n  Timeout: 1m → none\n  Variables: A → A, B\n',
  );
  expect(edited.stderr).toContain('--pipefail');
  expect(await sandbox.lull('edit', '1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nothing to change'),
  });
  await sandbox.lull('drain');
  expect((await sandbox.lull('logs', '1')).stdout).toBe('12\n');
  expect(await sandbox.lull('edit', '1', '--in', '1h')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('lull copy 1'),
  });
  expect(await sandbox.json('copy', '1', '--in', '1h', '--key', 'k')).toMatchObject({
    id: 2,
    key: 'k',
    waitReason: 'start-time',
  });
});
