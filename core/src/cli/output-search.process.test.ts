import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startHosted } from '../../test/hosted.ts';
import { until } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import type { SearchHit } from './output/search-text.ts';

test('with no engine, it gives the run and the line that lull logs has, and keeps secrets masked', async () => {
  const sandbox = createSandbox();
  sandbox.write('.env', 'TOKEN=hunter22\n');
  const script = String.raw`printf '10%%\r100%%\n\033[31mDenied\033[0m for %s\n' "$TOKEN"; exit 1`;
  const options = ['--env-file', '.env', '--before', 'echo mounting', '--finally', 'echo unmount denied'];
  await sandbox.json('add', '--name', 'upload', ...options, '--', script);
  await sandbox.lull('drain');

  const hits = await sandbox.json('search', 'denied');
  expect(hits).toMatchObject([
    { job: 1, run: 1, line: 6, text: 'Denied for [hidden]', name: 'upload', state: 'failed' },
    { job: 1, run: 1, line: 9, text: 'unmount denied' },
  ]);
  const logged = (await sandbox.lull('logs', '1', '--run', '1')).stdout.split('\n');
  expect([logged[5], logged[8]]).toEqual([expect.stringContaining('for [hidden]'), 'unmount denied']);
  expect((await sandbox.lull('search', 'hunter22')).stdout).toBe(
    'No output has this text. 1 run was searched.\n',
  );

  const cut = await sandbox.lull('search', 'denied', '--limit', '1');
  expect(cut.stdout).toMatch(/^Job 1, run 1: upload \(failed, .*\)\n     6: Denied for \[hidden\]\n$/);
  expect(cut.stderr).toContain('The list is cut at 1.');

  rmSync(`${sandbox.home}/runs`, { recursive: true });
  const pruned = await sandbox.lull('search', 'denied');
  expect(pruned.stdout).toContain('  tail: Denied for [hidden]\n');
  expect(pruned.stderr).toBe(
    'The output of 1 run is no longer kept, so only the last lines were searched.\n',
  );
});

test('through an engine it filters, reads a running job, and follows a renamed schedule', async () => {
  const { sandbox, call, add, finished, output } = await startHosted();
  await sandbox.json('schedule', 'add', 'nightly', '@yearly', '--', 'seq -f "hit %.0f" 1500');
  await finished((await sandbox.json('schedule', 'run', 'nightly')).id);
  const running = await add(`echo hit; ${until('never')}`);
  await expect.poll(() => output(running)).toBe('hit\n');
  await sandbox.json('schedule', 'rename', 'nightly', 'backup');

  const search = (...flags: string[]): Promise<SearchHit[]> => sandbox.json('search', 'hit', ...flags);
  const all = await search('--schedule', 'backup', '--all');
  expect(all.map(({ line }) => line)).toEqual(Array.from({ length: 1500 }, (_, index) => index + 1));
  expect(await search('--state', 'running', '--since', '1h')).toMatchObject([{ job: running, line: 1 }]);
  expect(await search('--queue', 'idle')).toEqual([]);
  expect((await sandbox.lull('search', 'hit', '--per-run', '1')).stdout).toMatch(
    /^Job 2, .*\n     1: hit\n\nJob 1, .*\n     1: hit 1\n +and 1,499 more lines\n$/,
  );

  expect((await sandbox.lull('search', 'hit', '--schedule', 'bakup')).stderr).toContain(
    'Did you mean "backup"?',
  );
  await expect(call('output.search', { text: ' ' })).rejects.toThrow('must not be empty');
  await expect(call('output.search', { text: 'a\nb' })).rejects.toThrow('must be one line');
  await expect(call('output.search', { text: 'x'.repeat(1001) })).rejects.toThrow('at most 1,000 characters');
  await expect(call('output.search', { text: 'a', cursor: '1' })).rejects.toThrow('an earlier page');
  await call('jobs.cancel', { ids: [running] });
});

test('each failed run is told by its own line, in the journal and when output is followed', async () => {
  const { sandbox, add, finished } = await startHosted();
  const script = '[ -e tried ] && echo "error: second" || echo "error: first"; touch tried; echo bye; exit 1';
  await finished(await add(script, { attempts: 2, backoffMs: 1 }));
  expect((await sandbox.lull('show', '1')).stdout).toMatch(
    /retried +Exit code 1 · error: first\n.*\n.*Failed +Exit code 1 · error: second\n/,
  );
  const followed = await sandbox.lull('logs', '1', '--run', '1', '--follow');
  expect(followed.stderr).toContain('Run 1 ended: Exit code 1 · error: first\n');
});

test("the first chunk of an output has the whole output's size", async () => {
  const { call, add, finished } = await startHosted();
  const { id } = await finished(await add('head -c 12500000 /dev/zero'));
  expect(await call('jobs.output', { id })).toMatchObject({
    more: true,
    writtenBytes: 12_500_000,
    keptBytes: 9_500_000,
  });
});
