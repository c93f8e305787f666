import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../../test/world.ts';

test.each([
  ['queue set q --when away', 'Did you mean "idle" (runs while you are away)?'],
  ['queue set q --when alwys', 'Did you mean "always"?'],
  ['queue set q --hours 22:00-07:00,12:00-13:00', 'Give each one by itself. Repeat --hours for each.'],
  ['queue set q --hours Mon-Fri 19:00-07:00', "--hours 'Mon-Fri 19:00-07:00'"],
  ['queue set q --memory 2G', '--memory is an option of a job.'],
  ['add --when idle -- true', '--queue idle'],
  ['add --while ac,online -- true', 'Repeat --while for each.'],
  ['add --while /mnt/backup -- true', 'Did you mean "path:/mnt/backup"?'],
  ['add --needs path: /tmp -- true', 'put that value in quotes'],
  ['add --before a --before b -- true', '--before is given more than once.'],
  ['add --finally a --finally b -- true', 'join them with &&'],
  ['schedule add s @daily --on-success a --on-success b -- true', 'join them with &&'],
  ['each . --on-failure a --on-failure b -- true', 'join them with &&'],
  ['add --ping http://127.0.0.1:1/a --ping http://127.0.0.1:1/b -- true', 'A job pings one check.'],
  ['restart 2', 'lull retry JOB'],
  ['start 1', 'lull job start JOB'],
  ['pause 1', 'lull job pause JOB'],
  ['add -g one -- ls', 'Did you mean --queue?'],
  ['add ls -g', 'put -- before that'],
  ['logs 1 --lines 5', 'Did you mean --tail?'],
  ['add --after x -- true', 'use --finally'],
])('lull %s is refused with its fix', async (line, hint) => {
  const { code, stderr } = await createSandbox().lull(...line.split(' '));
  expect([code, stderr]).toEqual([2, expect.stringContaining(hint)]);
});

test('hours that read like a 12-hour clock are saved, with a warning', async () => {
  const { code, stderr } = await createSandbox().lull('queue', 'set', 'q', '--hours', '9:00-5:00');
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^Warning: .*Did you mean 09:00-17:00/)]);
});

test('add names a need as a wait only if it is unmet', async () => {
  const sandbox = createSandbox();
  await sandbox.serve();
  mkdirSync(sandbox.path('here'));
  const add = async (...flags: string[]) => (await sandbox.lull('add', ...flags, '--', 'true')).stdout;
  expect(await add('--while', 'path:here', '--needs', 'check:true')).toBe(
    'Added job 1 to queue "default".\n',
  );
  expect(await add('--needs', 'path:here', '--while', 'path:gone')).toBe(
    `Added job 2 to queue "default". It waits for ${sandbox.path('gone')} to be there.\n`,
  );
});

test('a job, a schedule and a batch show their options and needs in the same words', async () => {
  const sandbox = createSandbox();
  const flags = ['--memory', '2G', '--while', 'path:drive', '--cwd', sandbox.work, '--', 'echo'];
  mkdirSync(sandbox.path('photos'));
  await sandbox.lull('add', ...flags);
  await sandbox.lull('schedule', 'add', 'nightly', '@daily', ...flags);
  await sandbox.lull('each', 'photos', '--name', 'photos', ...flags, '{}');
  for (const line of ['show 1', 'schedule show nightly', 'batch show photos']) {
    const shown = (await sandbox.lull(...line.split(' '))).stdout.replace(/ +/g, ' ');
    expect(shown).toContain('Memory limit 2 GiB\n');
    expect(shown).toContain(`Needs throughout ${sandbox.path('drive')} to be there\n`);
  }
});
