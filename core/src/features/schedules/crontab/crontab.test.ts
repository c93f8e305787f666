import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import expected from '../../../../test/cron/crontabs/expected.json';
import { startHosted } from '../../../../test/hosted.ts';
import { parseCrontab } from './parse.ts';
import { warnAbout } from './warnings.ts';

const read = (name: string): string =>
  readFileSync(join(import.meta.dirname, '../../../../test/cron/crontabs', name), 'utf8');
const importer = { user: 'me', isProgram: (name: string) => ['sleep', 'cat', 'sh'].includes(name) };
const warnings = (text: string, system = false): string[] =>
  warnAbout(parseCrontab(text, system), importer).map(({ message }) => message);

test.each(Object.entries(expected))(
  '%s imports as recorded, in every way that it may have been saved',
  async (name, table) => {
    const { call, sandbox } = await startHosted({ serves: false });
    const text = read(name);
    const saved = [
      text,
      text.trimEnd(),
      `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
      Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
      text.replace(/^([\d*]\S*) +(\S+) +(\S+) +(\S+) +(\S+) +/gm, '\t$1\t$2\t$3\t$4\t$5\t'),
    ];
    for (const [index, content] of saved.entries()) {
      const result = await call('schedules.import', {
        file: sandbox.write('crontab', content),
        system: table.system,
      });
      expect(
        result.entries.map(({ cron, command, stdin, tz, env }) => ({ cron, command, stdin, tz, env })),
      ).toEqual(table.entries);
      expect(result.problems.map(({ line }) => line)).toEqual(table.problems);
      expect(result.added).toBe(index === 0 ? table.entries.length : 0);
    }
    const { items } = await call('schedules.list', {});
    expect(items.map(({ state }) => state)).toEqual(table.entries.map(() => 'paused'));
  },
);

test.each(Object.entries(expected))(
  '%s gets the advice to import it as a system crontab exactly when it is one',
  (name, { system }) => {
    expect(warnings(read(name)).some((message) => message.includes('import it as a system crontab'))).toBe(
      system,
    );
  },
);

test.each([
  ['0 1 * * * tar cf $(date +%F).tar .', 'unescaped %'],
  ['TZ=Asia/Tokyo', 'CRON_TZ does'],
  ['MAILTO=ops', 'no mail'],
  ['PATH=$HOME/bin', 'not expanded'],
  ['0 1 * * * job &> log', 'background'],
  ['0 1 * * * job &', 'real result'],
  ['0 1 31 * * job', 'no day 31 in February, April, June, September and November'],
  ['0 1 29 * * job', 'except in leap years'],
  ['0 1 * * * [ -d /mnt/backup ] && job', 'counts a failure'],
  ['0 1 * * * cd /srv && ! pgrep job && job', 'counts a failure'],
  ['CRON_TZ=Asia/Tokyo', 'Debian and Ubuntu ignores'],
  ['RANDOM_DELAY=30', 'jitter'],
  ['LOGNAME=other', 'does not let'],
  ['*/90 * * * * job', 'matches only minute 0'],
])('%s earns a warning', (line, words) => {
  expect(warnings(line)).toEqual([expect.stringContaining(words)]);
});

test.each([
  '0 1 1,31 * * job',
  '0 1 31 1,3 * job',
  '0 1 31 * mon job',
  '0 1 * * * [ -d /mnt ] && job || true',
  '0 1 * * * cd /srv && job',
  '0 1 L * * job',
])('%s earns no warning', (line) => {
  expect([warnings(line), parseCrontab(line, false).problems]).toEqual([[], []]);
});

test.each([
  ['0 2 * * * -n job -n', false, ['option -n']],
  ['0 2 * * * me -nq -s job -n', true, ['option -n', 'option -q', 'option -s']],
  ['-0 2 * * * job -n', false, ['leading -']],
])("cron's own options are taken off %s, each with a warning", (line, system, words) => {
  expect(parseCrontab(line, system).entries).toMatchObject([{ expression: '0 2 * * *', command: 'job -n' }]);
  expect(warnings(line, system)).toEqual(words.map((each) => expect.stringContaining(each)));
});

test('the lines of an anacrontab are named as such, and not imported', () => {
  const { entries, problems } = parseCrontab(
    '1 5 cron.daily run-parts --report /etc/cron.daily\n@monthly 45 check /bin/true',
    false,
  );
  expect(entries).toEqual([]);
  expect(problems.map(({ message }) => message.includes('anacrontab'))).toEqual([true, true]);
});

test('a new variable makes no line new, and a line that differs only by its variables is still a job of its own', async () => {
  const { call } = await startHosted({ serves: false });
  const load = (text: string) => call('schedules.import', { text });
  await load('DB=a\n@daily dump\n@hourly sync');
  await call('schedules.edit', { name: 'sync', cron: '@weekly' });
  const again = await load('LANG=C\nDB=a\n@daily dump\n@hourly sync');
  expect(again).toMatchObject({
    added: 0,
    entries: [
      { name: 'dump', exists: true },
      { name: 'sync', exists: true },
    ],
  });
  expect(again.warnings).toContainEqual({
    line: 3,
    message: expect.stringContaining('with other variables'),
  });
  expect(await load('DB=b\n@daily dump\nDB=a\n@daily dump')).toMatchObject({
    added: 1,
    entries: [
      { name: 'dump-2', exists: false },
      { name: 'dump', exists: true },
    ],
  });
});

test('TZ sets no zone, and a wrong CRON_TZ keeps the lines below it from running in another', () => {
  const { entries, problems } = parseCrontab(
    'TZ=Asia/Tokyo\n@daily a\nCRON_TZ=Mars\n@daily b\nCRON_TZ=\n@daily c',
    false,
  );
  expect(entries.map(({ command, tz }) => [command, tz])).toEqual([
    ['a', null],
    ['c', null],
  ]);
  expect(problems.map(({ line }) => line)).toEqual([3, 4]);
});

test('a dry run adds nothing, and names never collide', async () => {
  const { call } = await startHosted({ serves: false });
  await call('schedules.add', { name: 'sync', cron: '@daily', job: { command: 'true' } });
  const text = '@daily cd ~ && nice ./sync.sh a\n@daily /opt/sync b\n@daily /opt/sync b';
  const preview = await call('schedules.import', { text, dryRun: true });
  expect(preview).toMatchObject({
    added: 0,
    entries: [{ name: 'sync-2' }, { name: 'sync-3' }, { name: 'sync-3', exists: true }],
  });
  expect(await call('schedules.import', { text })).toEqual({ ...preview, added: 2 });
});
