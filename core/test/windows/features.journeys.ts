import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { journey, until, WITH_PERCENT, type Journey } from './journey.ts';

const NAMES = ['a b', 'c&d', 'é中', 'x^y(z)', "it's;here", 'wow!PATH!', ...WITH_PERCENT];

async function allSucceeded(user: Journey, count: number): Promise<number[]> {
  const list = async () => (await user.session.call('jobs.list', {})).items;
  await until(`there were ${count} jobs`, async () => (await list()).length === count);
  const ids = (await list()).map(({ id }) => id);
  for (const id of ids) await user.succeeded(id);
  return ids;
}

journey(
  '[short] a batch gives a shell line awkward names as text, and takes each file once',
  async (user) => {
    for (const name of NAMES) user.sandbox.write(`in/${name}.txt`, name);
    const each = ['each', 'in', '--glob', '*.txt', '--queue', 'default', '--', 'copy {} "{dir}\\{stem}.out"'];
    await user.lull(...each);
    await allSucceeded(user, NAMES.length);
    assert.deepEqual(
      NAMES.map((name) => user.sandbox.read(`in/${name}.out`)),
      NAMES,
    );

    user.sandbox.write('in/later.txt', 'later');
    await user.lull(...each);
    await allSucceeded(user, NAMES.length + 1);
  },
);

journey('a list gives a shell line each line as one word, quotes and all', async (user) => {
  const lines = [' a b ', 'say "hi" & exit 3', '"', 'c\\"d', 'C:\\a folder\\', 'x^y|z>w', 'é中'];
  const list = user.sandbox.write('list.txt', Buffer.from(`\uFEFF${lines.join('\r\n')}`, 'utf16le'));
  await user.lull('each', '--from', list, '--queue', 'default', '--', user.line('report', '{} "{} ." "{}"'));
  const seen: string[][] = [];
  for (const id of await allSucceeded(user, lines.length)) seen.push(JSON.parse(await user.output(id)).args);
  assert.deepEqual(new Set(seen), new Set(lines.map((line) => [line, `${line} .`, line])));
});

journey('a batch gives a program awkward names as text', async (user) => {
  const files = [...NAMES, '100%PATH%'].map((name) => user.sandbox.write(`in/${name}.txt`));
  await user.lull('each', 'in', '--queue', 'default', '--', 'node', user.sandbox.path('report.cjs'), '{}');
  const seen: string[] = [];
  for (const id of await allSucceeded(user, files.length))
    seen.push(...JSON.parse(await user.output(id)).args);
  assert.deepEqual(seen.sort(), files.sort());
});

journey(
  '[short] hooks run in order, and a failed expectation reaches on-failure with its tail',
  async (user) => {
    const note = (name: string): string => `echo ${name} %LULL_RESULT%>>seen`;
    const hooks = [
      '--before',
      'echo before>>seen',
      '--finally',
      note('finally'),
      '--on-failure',
      'type "%LULL_TAIL%">>seen',
    ];
    await user.lull('add', ...hooks, '--lock', 'repo', '--expect', 'fresh:result', '--', 'echo nothing done');
    await until('the last hook ran', () => user.sandbox.read('seen').includes('nothing done'));
    assert.deepEqual(user.sandbox.read('seen').trim().split(/\r?\n/), [
      'before',
      'finally failed',
      'nothing done',
    ]);
  },
);

journey('a schedule fires by itself, runs on demand, and can be paused and removed', async (user) => {
  await user.lull('schedule', 'add', 'tick', '*/2 * * * * *', '--', 'echo %LULL_SCHEDULED_FOR%>>ticks');
  await until('it fired twice', () => user.sandbox.read('ticks').split('\n').length > 2);
  await user.lull('schedule', 'pause', 'tick');
  await user.lull('schedule', 'add', 'yearly', '@yearly', '--', 'echo now>asked');
  await user.lull('schedule', 'run', 'yearly');
  await until('it ran on demand', () => user.sandbox.read('asked'));
  assert.match(user.sandbox.read('ticks'), /^\d{4}-\d\d-\d\dT/);
  await user.lull('schedule', 'remove', 'tick');
  assert.doesNotMatch(await user.lull('schedule', 'list'), /tick/);
});

journey('a workflow passes results on, and waits for a signal through a crash', async (user) => {
  const steps = [
    { name: 'first', run: 'echo once>>count& echo 42>"%LULL_OUTPUT%"' },
    { wait: { signal: 'go' } },
    { run: 'copy "%LULL_STEPS%" steps.json' },
  ];
  await user.lull(
    'workflow',
    'start',
    user.sandbox.write('flow.json', JSON.stringify({ name: 'flow', steps })),
  );
  await allSucceeded(user, 1);
  await user.killEngine();
  await user.serve();
  await user.lull('workflow', 'signal', '1', 'go');
  await allSucceeded(user, 2);
  assert.equal((await user.sandbox.json('workflow', 'show', '1')).state, 'succeeded');
  assert.match(user.sandbox.read('steps.json'), /"first": ?"?42/);
  assert.equal(user.sandbox.read('count').trim(), 'once');
});

journey(
  'a backup can be restored under a running engine, and the doctor finds the folder sound',
  async (user) => {
    await user.succeeded(await user.add('--name', 'before', '--', 'echo before'));
    await user.lull('backup', user.sandbox.path('copy.db'));
    await user.succeeded(await user.add('--name', 'after', '--', 'echo after'));
    await user.lull('restore', user.sandbox.path('copy.db'));
    const { items } = await user.session.call('jobs.list', {});
    assert.deepEqual(
      items.map(({ name }) => name),
      ['before'],
    );
    assert.notDeepEqual(readdirSync(`${user.sandbox.home}\\set-aside`), []);

    await user.lull('restore', '--resume');
    await user.succeeded(await user.add('--', 'echo again'));
    await user.lull('doctor');
  },
);
