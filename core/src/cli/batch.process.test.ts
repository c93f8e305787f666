import { expect, test } from 'vitest';
import { isAlive, until } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';

test('with no engine, each stores a job for every file, and a dry run prints the commands', async () => {
  const sandbox = createSandbox();
  for (const name of ['a b.txt', 'sub/c.txt', 'd.log']) sandbox.write(`in/${name}`, name);
  const each = ['each', 'in', '--glob', '*.txt', '--name', 'texts'];
  expect((await sandbox.lull(...each, '--dry-run', '--', 'cp', '{rel}', 'x')).stdout).toBe(
    "cp 'a b.txt' x\ncp sub/c.txt x\n2 files match, and 2 would run.\n",
  );
  expect(await sandbox.json(...each, '--', 'cp', '{}', '{stem}.out')).toMatchObject({
    name: 'texts',
    state: 'working',
    total: 2,
  });
  expect(await sandbox.json('drain')).toMatchObject({ completed: 2 });
  expect([sandbox.read('a b.out'), (await sandbox.json('jobs', '--batch', 'texts')).length]).toEqual([
    'a b.txt',
    2,
  ]);
});

test('queue set changes what is given, and can take a rule away', async () => {
  const sandbox = createSandbox();
  await sandbox.json(
    'queue',
    'set',
    'q',
    '--when',
    'idle',
    '--idle-after',
    '90s',
    '--on-return',
    'finish',
    '--max-wait',
    '2h',
    '--on-ac',
  );
  expect(await sandbox.json('queue', 'set', 'q', '--concurrency', '2')).toMatchObject({
    when: 'idle',
    idleAfterMs: 90_000,
    onReturn: 'finish',
    maxWaitMs: 7_200_000,
    onAc: true,
  });
  expect(await sandbox.json('queue', 'set', 'q', '--max-wait', 'none', '--no-on-ac')).toMatchObject({
    maxWaitMs: null,
    onAc: false,
  });
});

test('after a crash while manual, scheduled and batch jobs run, all are in the summary and no slot stays taken', async () => {
  const sandbox = createSandbox();
  const job = `echo $$ >> pids; ${until('go')}`;
  sandbox.write('in/a');
  const engine = await sandbox.serve();
  await sandbox.json('add', '--', job);
  await sandbox.json('schedule', 'add', 's', '* * * * * *', '--overlap', 'skip', '--', job);
  await sandbox.json('each', 'in', '--', job);
  await expect.poll(() => sandbox.read('pids').split('\n')).toHaveLength(4);
  await sandbox.json('schedule', 'pause', 's');
  for (const pid of [engine.pid ?? NaN, ...sandbox.keepers()]) process.kill(pid, 'SIGKILL');
  await expect.poll(() => isAlive(engine.pid ?? NaN) || sandbox.keepers().length > 0).toBe(false);

  expect(await sandbox.json('recover')).toMatchObject({ reclaimed: 3, afterCrash: true });
  sandbox.write('go');
  expect(await sandbox.json('drain')).toMatchObject({ completed: 3 });
});

test.each([
  ['each nope -- true', /nope does not exist/],
  ['each . --glob !a -- true', /give it as a pattern to exclude/],
  ['batch pause nope', /no batch named "nope".*lull batch list/],
  ['add --needs wifi -- true', /no need "wifi". Give ac, battery/],
  ['add --needs online:host:99999 -- true', /no usable port/],
  ['add --queue idel -- true', /Did you mean "idle"/],
  ['notices set --webhook nope', /webhook must be an address/],
])('lull %s exits 2 with cause and fix', async (line, message) => {
  expect(await createSandbox().lull(...line.split(' '))).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
