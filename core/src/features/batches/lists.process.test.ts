import { appendFileSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ended } from '../../../test/batches.ts';
import { startHosted } from '../../../test/hosted.ts';
import { serve } from '../../../test/http-server.ts';
import { countStored, loggedIn, NOTHING_STORED, numbered, pasted } from '../../../test/lists.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { until } from '../../../test/sandbox.ts';
import { DAY, LIMITS, MINUTE, type Input } from '../../contract/index.ts';
import type { HostOptions } from '../../host/host.ts';
import { readListFile } from '../../readers/list-lines.ts';
import { createTestClock } from '../../timers/test-clock.ts';

type More = Partial<Input<'batches.start'>>;

const UNLESS_BAD = 'echo {} >> log; test -e mended || case {} in bad*) exit 1; esac';
const LATER = { job: { queue: 'later' } };

async function start(options: Partial<HostOptions> = {}) {
  const hosted = await startHosted(options);
  const { call, sandbox } = hosted;
  await call('queues.set', { name: 'default', concurrency: 1 });
  await call('queues.set', { name: 'later', concurrency: 1, when: 'manual' });
  const get = () => call('batches.get', { name: 'list' });
  const give = async (lines: string[], more?: More) => {
    await call('batches.start', pasted(sandbox, lines, more));
    await expect.poll(async () => (await get()).state).not.toBe('scanning');
    return get();
  };
  const fromFile = (lines: string[]): More => ({
    from: sandbox.write('list.txt', lines.join('\n')),
    lines: undefined,
  });
  return {
    ...hosted,
    get,
    give,
    fromFile,
    run: (lines: string[], more?: More) => give(lines, more).then(() => ended(hosted, 'list')),
    end: () => ended(hosted, 'list'),
    logged: () => loggedIn(sandbox),
  };
}

const AWKWARD = [
  'z',
  ' a  b ',
  `it's "x"`,
  '$(touch owned)',
  '`touch owned`',
  'back\\slash\\',
  '{} {stem} {1}',
  '*',
  '-n',
  '~',
  '${HOME}',
  'é😀',
];

test.each([
  ['a program', ['sh', '-c', 'printf "%s\\n" "$1" >> log', 'sh', '{}']],
  ['a shell line', `printf '%s\\n' {} >> log`],
  ['double quotes', `printf '%s\\n' "{}" >> log`],
  ['an inner shell', `sh -c 'printf "%s\\n" {}' >> log`],
])('each line is one unchanged word in %s, in the order of the list', async (_where, command) => {
  const { run, logged, sandbox } = await start();
  const batch = await run([...AWKWARD, '', 'z', '*'], { job: { command } });
  expect(logged()).toEqual(AWKWARD);
  expect(() => rmSync(sandbox.path('owned'))).toThrow('ENOENT');
  expect(batch).toMatchObject({ folder: sandbox.work, health: 'ok', lastPass: { reason: '12 lines done' } });
  expect(batch.list).toEqual({
    lines: 12,
    repeats: 2,
    warnings: [
      expect.stringContaining('Line 9 starts with a dash'),
      expect.stringContaining('Line 2 starts or ends with a space'),
    ],
  });
});

test('run again, it takes only new and failed lines, and a retry and a redo keep the order of the list', async () => {
  const { run, call, end, logged, sandbox } = await start();
  const job = { command: UNLESS_BAD };
  await run(['bad z', 'ok', 'bad a'], { job });
  expect((await call('attention.list', {}))[0]?.message).toContain('2 lines failed');
  expect(await run(['bad a', 'new', 'ok', 'bad z'], { job })).toMatchObject({ taken: 3, total: 4 });
  sandbox.write('mended');
  expect(await call('batches.retry', { name: 'list' })).toMatchObject({ retried: 2, gone: 0 });
  await end();
  expect(logged().slice(3)).toEqual(['bad a', 'new', 'bad z', 'bad a', 'bad z']);
  expect(countStored(sandbox)).toMatchObject({ lists: 1, lines: 4 });

  sandbox.write('log');
  expect(await run([], { lines: undefined })).toMatchObject({ earlier: 4, health: 'outdated' });
  await call('batches.redo', { name: 'list' });
  await end();
  expect(logged()).toEqual(['bad a', 'new', 'ok', 'bad z']);
  const { items } = await call('batches.jobIds', { name: 'list' });
  const jobs = await Promise.all(items.map((id) => call('jobs.get', { id: id ?? 0 })));
  expect(jobs.map(({ name }) => name)).toEqual(logged());
});

test('with no name, a batch is known by its list, folder and command, and its name is kept from a folder', async () => {
  const { call, sandbox, fromFile } = await start();
  mkdirSync(sandbox.path('other'));
  const nameOf = async (more: More) =>
    (await call('batches.start', pasted(sandbox, ['a'], { name: undefined, ...LATER, ...more }))).name;
  const file = { ...fromFile(['a']), from: sandbox.write('hosts.txt', 'a') };
  const names = [];
  for (const more of [{}, { lines: { text: 'b' } }, file, file, { folder: sandbox.path('other') }])
    names.push(await nameOf(more));
  expect(names).toEqual(['list', 'list', 'hosts', 'hosts', 'list-2']);
  await expect(nameOf({ name: 'list', from: undefined, lines: undefined })).rejects.toThrow(
    'takes the lines of a list',
  );
});

test('the lines that have left a file leave the batch before any of them starts, and done ones stay done', async () => {
  const { run, give, call, end, fromFile, logged, sandbox } = await start();
  const job = { command: UNLESS_BAD };
  await run([], { ...fromFile(['done', 'bad']), job });
  await give([], { ...fromFile(['done', ...numbered(600), 'kept']), job: { ...job, queue: 'later' } });
  const next = pasted(sandbox, [], { ...fromFile(['kept', 'new']), job });
  expect(await call('batches.preview', next)).toMatchObject({ matched: 2, toRun: 1, toDrop: 600 });
  await call('batches.start', next);
  expect(await end()).toMatchObject({ health: 'ok', total: 3, lastPass: { result: 'ok' } });
  expect(await run([], { ...fromFile(['done']), job })).toMatchObject({ taken: 0 });
  expect(logged()).toEqual(['done', 'bad', 'kept', 'new']);
  const { items } = await call('jobs.list', { states: ['cancelled'], limit: 1 });
  expect(items[0]?.reason).toBe('The line has left the list of its batch');
  expect(countStored(sandbox)).toMatchObject({ lists: 1, lines: 1 });
});

test('a running line that leaves the list finishes, and gets no further attempt', async () => {
  const { give, end, fromFile, logged, sandbox } = await start();
  const job = { command: `echo {} >> log; ${until('go')}; test {} = b`, attempts: 3, backoffMs: 1 };
  await give([], { ...fromFile(['a']), job });
  await expect.poll(logged).toEqual(['a']);
  await give([], { ...fromFile(['b']), job });
  sandbox.write('go');
  expect(await end()).toMatchObject({ total: 1, health: 'ok' });
  expect(logged()).toEqual(['a', 'b']);
});

test('pipes add up, also when they arrive at once, unless the others are dropped', async () => {
  const { give, call, get, sandbox } = await start();
  const [first, second] = [numbered(2500, 'a'), [...numbered(2500, 'b'), 'a7']];
  await Promise.all([give(first, LATER), give(second, LATER)]);
  await expect.poll(get).toMatchObject({ state: 'working', total: 5000 });
  expect(countStored(sandbox)).toMatchObject({ batches: 1, jobs: 5000, lines: 5000 });
  const listed = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await call('batches.jobIds', { name: 'list', cursor });
    listed.push(...page.items);
    cursor = page.next;
  }
  expect([listed.length, new Set(listed).size]).toEqual([5000, 5000]);
  expect(await give(['b3', 'c'], { ...LATER, dropOthers: true })).toMatchObject({ total: 2 });
});

test('an edit reaches the waiting lines, a cancel stays until a resume, and a removal leaves no line', async () => {
  const { give, call, end, logged, sandbox } = await start();
  const { spec } = await give(['a,1', 'b,2', 'c'], LATER);
  await call('batches.pause', { name: 'list' });
  const edited = { ...spec, colsep: ',', job: { command: 'echo {2}{1} >> log' } };
  expect(await call('batches.edit', { name: 'list', opened: spec, edited })).toMatchObject({ updated: 2 });
  expect(await end()).toMatchObject({
    total: 2,
    problems: [{ path: 'line 3', message: '"c" lacks a column that a placeholder names' }],
  });
  expect(logged()).toEqual(['1a', '2b']);

  await give(['x'], LATER);
  await call('batches.cancel', { name: 'list' });
  expect(await give(['y'], LATER)).toMatchObject({ counts: { pending: 1, cancelled: 1 } });
  await call('batches.cancel', { name: 'list' });
  await call('batches.resume', { name: 'list' });
  await expect.poll(async () => (await call('batches.get', { name: 'list' })).counts.pending).toBe(3);
  await call('batches.cancel', { name: 'list' });
  await call('batches.remove', { name: 'list' });
  expect(countStored(sandbox)).toMatchObject({ lists: 0, lines: 0, batches: 0 });
});

test('a trial counts for its batch, and a preview stores nothing', async () => {
  const { call, finished, run, logged, sandbox } = await start();
  const spec = pasted(sandbox, ['b c', 'a', 'a']);
  expect(await call('batches.preview', spec)).toMatchObject({
    matched: 2,
    repeats: 1,
    samples: [{ file: 'b c', command: "echo 'b c' >> log" }, { file: 'a' }],
  });
  expect(countStored(sandbox)).toEqual(NOTHING_STORED);
  await finished((await call('batches.try', spec)).id);
  expect(await run(['b c', 'a'])).toMatchObject({ taken: 1, done: 2 });
  expect(logged()).toEqual(['b c', 'a']);
  await expect(call('batches.try', spec)).rejects.toThrow('There is no line to try');
});

test('a pass of a job reads the file again and runs the hooks, and fails with the reason if the file is gone', async () => {
  const { run, add, finished, end, fromFile, logged, sandbox, call } = await start();
  await run([], {
    ...fromFile(['a']),
    job: { before: 'echo before {} >> log', onSuccess: 'echo pass >> log' },
  });
  await expect.poll(logged).toHaveLength(3);
  fromFile(['a', 'b']);
  expect(await finished(await add({ batch: 'list' }))).toMatchObject({ reason: 'Added jobs for 1 line' });
  await expect.poll(logged).toEqual(['before a', 'a', 'pass', 'before b', 'b', 'pass']);
  await expect
    .poll(async () => JSON.stringify(await call('notices.list', {})), { timeout: 30_000 })
    .toMatch(/\d lines? done/);
  rmSync(sandbox.path('list.txt'));
  expect(await finished(await add({ batch: 'list' }))).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('list.txt cannot be read: it does not exist'),
  });
  expect(await end()).toMatchObject({ done: 2, openPass: null });
});

test('a pass of a job repeats all the lines that were piped in, also after their jobs are pruned and the engine restarts', async () => {
  const clock = createTestClock(Date.now());
  const { host, call, logged, sandbox } = await start({ clock });
  const succeeded = () => clock.advance(100).then(async () => (await call('jobs.count', {})).succeeded);
  for (const lines of [['a', 'b'], ['c']]) {
    await call('batches.start', pasted(sandbox, lines, { again: true }));
    await expect.poll(succeeded).toBe(lines.length === 2 ? 2 : 3);
  }
  await call('settings.set', { keepForMs: DAY });
  // In steps, as pruning doubts a clock that leaps.
  for (let step = 0; step < 4; step += 1) {
    clock.jump(DAY / 3);
    await clock.advance(15_000);
  }
  await expect.poll(succeeded).toBe(0);
  await host.stop('wait');
  const next = await startHosted({}, sandbox);
  await next.finished(await next.add({ batch: 'list' }));
  await ended(next, 'list');
  expect(logged().join('')).toBe('abcabc');
});

test('a list halts after its failures, and a copy of its job keeps the line and its columns', async () => {
  const { give, get, call, finished, logged } = await start();
  await give(['bad,1', 'bad,2', 'ok,3'], { colsep: ',', haltAfter: 2, job: { command: UNLESS_BAD } });
  await expect.poll(get).toMatchObject({ state: 'paused', counts: { failed: 2, pending: 1 } });
  await finished((await call('jobs.copy', { id: 2, changes: { command: 'echo {2} >> log' } })).id);
  expect(logged()).toEqual(['bad,1', 'bad,2', '2']);
});

test('a list waits for its working folder, and its file follows that folder when it has moved', async () => {
  const { give, call, get, sandbox } = await start();
  await give([], {
    from: sandbox.write('old/list.txt', 'a'),
    lines: undefined,
    folder: sandbox.path('old'),
    ...LATER,
  });
  renameSync(sandbox.path('old'), sandbox.path('new'));
  expect(await get()).toMatchObject({ health: 'folder-missing' });
  const moved = await call('batches.move', { name: 'list', folder: sandbox.path('new') });
  expect(moved).toMatchObject({ updated: 1, spec: { from: sandbox.path('new/list.txt') } });
  expect((await call('batches.move', { name: 'list', folder: sandbox.work })).spec.from).toBe(
    moved.spec.from,
  );
});

test('requests download to their names, a line that is no address is left out, and an edit reaches those that wait', async () => {
  const { url, seen } = await serve((response, request) => response.end(`page ${request.url}`));
  const { give, run, sandbox } = await start();
  const lines = [`${url}a%20b.html?v=1`, '', 'no address', `${url}dir/c.txt`];
  await give(lines, { job: { http: { url: '{}', method: 'DELETE' }, queue: 'later' } });
  expect(await run(lines, { job: { http: { url: '{}' }, out: 'pages/{name}' } })).toMatchObject({
    done: 2,
    problems: [{ path: 'line 3', message: expect.stringContaining('"no address" does not make an address') }],
    lastPass: { result: 'failed', reason: '2 lines done, 1 line refused' },
  });
  expect(seen.map(({ method }) => method)).toEqual(['GET', 'GET']);
  expect(['a b.html', 'c.txt'].map((name) => sandbox.read(`pages/${name}`))).toEqual([
    'page /a%20b.html?v=1',
    'page /dir/c.txt',
  ]);
});

test('a worker runs a line, with its columns', async () => {
  const remote = await startRemoteHost();
  await remote.addWorker('far');
  const job = { command: 'echo "$WHERE" {2} {stem} >> log', queue: 'away' };
  await remote.call('batches.start', pasted(remote.sandbox, ['a.b\t$(c)'], { colsep: '\\t', job }));
  expect(await ended(remote, 'list')).toMatchObject({ done: 1 });
  expect(loggedIn(remote.sandbox)).toEqual(['far $(c) a']);
});

test.each<[More, string]>([
  [{ globs: ['*.jpg'] }, 'A list has no "glob"'],
  [{ minSizeBytes: 1 }, 'A list has no "minSize"'],
  [{ redoMoved: true }, 'A list has no "redoMoved"'],
  [{ watch: true }, 'A list cannot be watched'],
  [{ from: undefined, lines: undefined, colsep: ',' }, 'Only a list has "colsep"'],
  [{ from: undefined }, 'Only a batch that stores its list'],
  [{ lines: undefined }, 'The batch has no list'],
  [{ from: 'list.txt', lines: undefined }, 'is not a full path'],
  [{ from: '/dev/null', lines: undefined }, 'it is not a file'],
  [{ job: { command: 'mv {} {.}' } }, 'every line would get the same text'],
  [
    { lines: { text: `${numbered(5000).join('\n')}\n${'x'.repeat(LIMITS.lineLength + 1)}` } },
    'characters in line 5,001',
  ],
])('a list is refused, and nothing of it is kept (%#)', async (more, why) => {
  const { give, sandbox } = await start();
  await expect(give(['a'], more)).rejects.toThrow(why);
  expect(countStored(sandbox)).toEqual(NOTHING_STORED);
});

test.each<[More['job'], string[]]>([
  [{ command: 'true' }, ['The command does not name the line']],
  [{ command: 'echo "$LULL_LINE"' }, []],
  [{ command: 'grep -E "a{2}|[0-9]{1}|(ab){1}|\\w{1}|c{1,3}" {}' }, []],
  [{ command: `awk '{print $1}' {} \${1} \${#} {'#'} {{1}} {1..3}` }, []],
  [{ http: { url: 'http://a.test/' } }, ['The request does not name the line']],
  [{ http: { url: 'http://a.test/{}', headers: [['Id', '{}']] } }, ['The header Id is sent as it is']],
])('the job %j is warned of as %j', async (job, warnings) => {
  const { call, sandbox } = await start();
  const preview = await call('batches.preview', pasted(sandbox, ['a'], { job }));
  expect(preview.warnings).toEqual(warnings.map((words) => expect.stringContaining(words)));
});

test.each<[More['job'], string, string?]>([
  [{ command: 'echo {} > k{1}.txt' }, 'write {{1}}'],
  [{ command: ['cp', '{}', '{2}'] }, 'write {{2}}'],
  [{ command: 'touch z{2}' }, 'write {{2}}'],
  [{ command: 'cp {} {out}', out: '{name}-{1}' }, 'write {{1}}'],
  [{ command: 'cat {}', finally: 'rm {1}' }, 'write {{1}}'],
  [{ http: { url: 'http://a.test/{}', body: 'id={1}' } }, 'write {{1}}'],
  [{ command: 'cp {} n{#}.txt' }, '$LULL_JOB_ID'],
  [{ command: 'cp {} m{%}.txt' }, '$LULL_JOB_ID'],
  [{ command: 'cp {1} j{1.}.txt' }, '${LULL_LINE_1%.*}', ','],
  [{ command: 'cp {1} {2/.}' }, '{stem}', ','],
  [{ command: 'cp {1} {-1}' }, 'from the left', ','],
  [{ command: 'cp {} a.{+.}' }, '{ext}'],
])('the job %j is refused, since a placeholder would stay text', async (job, way, colsep) => {
  const { give, sandbox } = await start();
  await expect(give(['a'], { job, colsep })).rejects.toMatchObject({ hint: expect.stringContaining(way) });
  expect(countStored(sandbox)).toEqual(NOTHING_STORED);
});

test('the stated ways pass such text, and an edit cannot take away the columns that a job names', async () => {
  const { give, logged } = await start();
  await give(['a'], { job: { command: `echo {} "{{1}}" {'#'} >> log` } });
  await expect.poll(logged).toEqual(['a {1} {#}']);
  const job = { command: 'echo {1} {{3}} >> log' };
  await give(['b,c'], { colsep: ',', job });
  await expect.poll(logged).toEqual(['a {1} {#}', 'b {3}']);
  await expect(give(['d'], { job })).rejects.toThrow('no column separator');
});

test('a file that changes while it is read is refused', async () => {
  const { sandbox } = await start();
  const path = sandbox.write('list.txt', numbered(3000).join('\n'));
  const read = async (): Promise<void> => {
    for await (const piece of readListFile(path)) if (piece[0]?.number === 1) appendFileSync(path, '\nlate');
  };
  await expect(read()).rejects.toThrow('changed while it was being read');
});

test('what a client had sent before it went silent is dropped, also by the next engine, and no batch can take half of it', async () => {
  const clock = createTestClock('2027-03-02T09:00:00Z');
  const { call, host, sandbox } = await start({ clock });
  const { sent } = await call('batches.sendLines', { lines: [{ number: 1, text: 'a' }] });
  await clock.advance(MINUTE);
  expect(countStored(sandbox).lines).toBe(1);
  await expect.poll(() => clock.advance(MINUTE).then(() => countStored(sandbox))).toEqual(NOTHING_STORED);
  await expect(call('batches.sendLines', { sent, lines: [] })).rejects.toThrow('none of it was taken');
  await expect(call('batches.start', pasted(sandbox, [], { lines: { sent } }))).rejects.toThrow(
    'none of it was taken',
  );

  await call('batches.sendLines', { lines: [{ number: 1, text: 'a' }] });
  await host.stop('leave');
  await startHosted({ clock }, sandbox);
  await expect.poll(() => clock.advance(MINUTE).then(() => countStored(sandbox))).toEqual(NOTHING_STORED);
});

test('a config file declares a list, starts no pass, and exports it as it was', async () => {
  const { call, add, finished, end, logged, sandbox } = await start();
  const apply = (text: string) => call('config.apply', { file: sandbox.path('lull.yaml'), text });
  sandbox.write('list.txt', 'a;b\0');
  const text = `batches:
  list: { from: list.txt, zero: true, colsep: ';', run: 'echo {2} >> log' }
  pages: { from: urls.txt, http: '{}', method: HEAD }\n`;
  expect(await apply(text)).toMatchObject({
    applied: true,
    warnings: [expect.stringContaining('urls.txt cannot be read')],
  });
  expect(countStored(sandbox)).toMatchObject({ lists: 0, jobs: 0 });
  await finished(await add({ batch: 'list' }));
  await end();
  expect(logged()).toEqual(['b']);
  expect(await apply((await call('config.export', { batches: true })).text)).toMatchObject({
    problems: [],
    changes: [],
  });
  expect((await apply(text.replace('HEAD', 'GET'))).changes).toMatchObject([
    { name: 'pages', keys: [{ key: 'http' }] },
  ]);

  for (const [keys, why] of [
    ['from: a, folder: b, run: x', 'not both'],
    ['from: a, run: x, glob: b', 'A list has no "glob"'],
    ['from: a, http: {}', 'needs quotes'],
  ])
    expect((await apply(`batches:\n  bad: { ${keys} }`)).problems).toEqual([
      { line: 2, message: expect.stringContaining(why ?? '') },
    ]);
});
