import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CONFIG, startWithConfig, summary } from '../../../test/config.ts';

/** Has a file's queue and schedule, and one of each kind made by hand. `edit` applies a change to their export. */
async function openExport() {
  const hosted = await startWithConfig();
  const { apply, call, sandbox } = hosted;
  await apply(CONFIG, { path: '/from/the/terminal' });
  await call('queues.set', { name: 'idle', concurrency: 3 });
  await call('schedules.add', { name: 'mine', cron: '@daily', job: { command: 'true' } });
  await call('notices.addChannel', { name: 'phone', url: 'https://ntfy.example/secret' });
  await call('batches.start', {
    name: 'scans',
    folder: sandbox.work,
    globs: ['*.pdf'],
    job: { command: 'wc {}' },
  });
  const open = async () => {
    const { text: opened } = await call('config.export', { batches: true });
    return (change: (text: string) => string, more = {}) =>
      call('config.edit', { opened, text: change(opened), ...more });
  };
  const schedule = (name: string) => call('schedules.get', { name });
  return { ...hosted, open, edit: await open(), schedule };
}

const without = (name: string) => (text: string) =>
  text.replace(new RegExp(`^  ${name}:.*\n(    .*\n)*`, 'm'), '');

test('an edit of the export changes what was edited, and everything keeps its owner and its PATH', async () => {
  const { edit, schedule, sandbox, call } = await openExport();
  expect(await edit((text) => text)).toMatchObject({
    changes: [],
    problems: [],
    warnings: [],
    leftAlone: [],
  });
  const result = await edit(
    (text) =>
      `${text.replace('@daily', '@weekly').replace('0 2 *', '0 3 *').replace('wc {}', 'cat {}').replace('format: ', 'tail: false\n    format: ')}  new: { cron: "@daily", run: "true" }\n`,
  );
  expect(summary(result)).toEqual([
    'update channel phone',
    'update batch scans',
    'update schedule backup',
    'update schedule mine',
    'add schedule new',
  ]);
  expect(result.warnings.filter((warning) => /declared by|elsewhere|adopted/.test(warning))).toEqual([
    expect.stringMatching(/^Schedule "backup": It is declared by .*lull\.yaml\. This change lasts until/),
  ]);
  expect(await schedule('backup')).toMatchObject({
    source: sandbox.path('lull.yaml'),
    job: { path: '/from/the/terminal' },
  });
  expect([(await schedule('mine')).source, (await schedule('new')).source]).toEqual([null, null]);
  expect(await call('batches.get', { name: 'scans' })).toMatchObject({ source: null });
});

test.each([
  ['mine', 'remove schedule mine'],
  ['phone', 'remove channel phone'],
  ['scans', 'remove batch scans'],
  ['idle', 'update queue idle'],
])(
  'deleting %s from the export does only this: %s, and putting it back undoes that',
  async (name, change) => {
    const { edit, open, call } = await openExport();
    const { text: before } = await call('config.export', { batches: true });
    expect(summary(await edit(without(name), { dryRun: true }))).toEqual([change]);
    expect(summary(await edit(without(name)))).toEqual([change]);
    await (
      await open()
    )(() => before);
    // The export has only a stand-in for a channel's address.
    const expected = name === 'phone' ? without(name)(before).replace('channels:\n', '') : before;
    expect((await call('config.export', { batches: true })).text).toBe(expected);
  },
);

test('a change made elsewhere stays, unless its entry was edited too, which gets a warning at its line', async () => {
  const { edit, call, schedule } = await openExport();
  await call('schedules.add', { name: 'later', cron: '@daily', job: { command: 'true' } });
  await call('schedules.edit', { name: 'mine', cron: '@hourly' });
  expect(summary(await edit((text) => text.replace('0 2 *', '0 3 *')))).toEqual(['update schedule backup']);
  expect((await schedule('mine')).cron).toBe('@hourly');

  let line = 0;
  const { warnings, warningLines } = await edit((text) => {
    line = text.split('\n').indexOf('  mine:') + 1;
    return text.replace('  mine:\n', '$&    attempts: 2\n');
  });
  expect(warnings).toEqual([expect.stringContaining('changed elsewhere after you opened this, in: cron.')]);
  expect(warningLines).toEqual([line]);
});

test('deleting "paused" from the export resumes, and an empty text removes nothing', async () => {
  const { open, call, schedule } = await openExport();
  await call('schedules.pause', { name: 'mine' });
  const edit = await open();
  expect(await edit(() => '')).toMatchObject({ applied: false, problems: [{ line: 1 }] });
  await edit((text) => text.replace('    paused: true\n', ''));
  expect((await schedule('mine')).state).toBe('active');
});

test('a file that is applied with no PATH, as from the console, keeps the one that it had', async () => {
  const { apply, schedule } = await openExport();
  await apply(CONFIG.replace('0 2 *', '0 3 *'));
  expect(await schedule('backup')).toMatchObject({ cron: '0 3 * * *', job: { path: '/from/the/terminal' } });
});

test('an edited file is saved through its link with its mode, but not with a mistake or over a newer text', async () => {
  const { call, sandbox } = await startWithConfig();
  const [real, file] = [sandbox.write('dotfiles/lull.yaml', CONFIG), sandbox.path('lull.yaml')];
  chmodSync(real, 0o660);
  symlinkSync(real, file);
  const { text: opened } = await call('config.read', { file });
  const text = opened.replace('0 2 *', '0 3 *');

  await call('config.edit', { file, opened, text, dryRun: true });
  expect((await call('config.edit', { file, opened, text: `${text}  bad: {}\n` })).applied).toBe(false);
  expect(sandbox.read('lull.yaml')).toBe(CONFIG);

  expect((await call('config.edit', { file, opened, text })).applied).toBe(true);
  expect([
    sandbox.read('dotfiles/lull.yaml'),
    lstatSync(file).isSymbolicLink(),
    statSync(real).mode & 0o777,
  ]).toEqual([text, true, 0o660]);
  expect((await call('config.apply', { file })).changes).toEqual([]);

  const stale = call('config.edit', { file, opened, text: opened.replace('0 2 *', '0 4 *') });
  await expect(stale).rejects.toThrow('was changed after you opened it');
  expect(await call('schedules.get', { name: 'backup' })).toMatchObject({ cron: '0 3 * * *' });
});
