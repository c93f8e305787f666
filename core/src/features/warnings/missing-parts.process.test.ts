import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { LAUNCHER } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import type { JobSpec } from '../../contract/index.ts';

async function rig() {
  const hosted = await startHosted();
  const { call, sandbox } = hosted;
  sandbox.write('plain.sh', 'true');
  sandbox.write('runs.sh', 'true', 0o755);
  const job = (spec: JobSpec) => ({ cwd: sandbox.work, path: sandbox.env.PATH, ...spec });
  const warnings = async (spec: JobSpec) => (await call('jobs.check', { job: job(spec) })).warnings;
  return { ...hosted, job, warnings };
}

test('what a run would not find, or would misread, is said when its job is saved', async () => {
  const { warnings, sandbox } = await rig();
  const cases: [JobSpec, string][] = [
    [{ command: 'true', cwd: sandbox.path('gone') }, `The folder ${sandbox.path('gone')} does not exist`],
    [{ command: 'true', envFile: 'gone.env' }, 'The env file'],
    [{ http: { url: 'http://localhost/' }, envFile: 'gone.env' }, 'The env file'],
    [{ command: 'no-such-program --all' }, 'no program "no-such-program"'],
    [{ command: 'cd / && no-such-program x' }, 'no program "no-such-program"'],
    [{ command: ['no-such-program'] }, 'no program "no-such-program"'],
    [{ command: 'ls', env: { PATH: '/nowhere' } }, 'no program "ls"'],
    [{ command: 'true', shell: 'no-such-shell' }, 'no program "no-such-shell"'],
    [{ command: './gone.sh' }, `The program ${sandbox.path('gone.sh')} does not exist`],
    [{ command: './plain.sh now' }, 'chmod +x'],
    [{ command: 'sh gone.sh' }, 'The script'],
    [{ command: '/bin/echo\u00A0saved' }, 'no-break space'],
    [{ command: 'echo \u201Chello\u201D' }, 'curly quotes'],
    [{ command: ['ls', '\u2013la'] }, 'long dash'],
  ];
  for (const [spec, words] of cases) expect(await warnings(spec)).toEqual([expect.stringContaining(words)]);
});

test('a job that can run, or that waits for what is absent, gets no warning', async () => {
  const { warnings } = await rig();
  for (const spec of [
    { command: './runs.sh' },
    { command: 'sh plain.sh' },
    { command: 'cd /; ./elsewhere' },
    { command: 'A=b $TOOL' },
    { command: 'no-such-program || true' },
    { command: 'echo "a\u00A0b \u2013c"' },
    { command: ['{}'] },
    { command: './backup', cwd: '/no/such/drive', needs: ['path:/no/such/drive'] },
  ])
    expect(await warnings(spec)).toEqual([]);
});

test('every way of saving warns, and the doctor finds what has gone since', async () => {
  const { call, job, sandbox } = await rig();
  const cwd = sandbox.path('gone');
  const gone = [expect.stringContaining(`The folder ${cwd} does not exist`)];
  expect(
    await call('schedules.add', { name: 'a', cron: '@yearly', job: job({ command: 'true', cwd }) }),
  ).toMatchObject({ warnings: gone });
  const text = 'steps:\n  - run: "true"\n  - run: "true"';
  expect(await call('workflows.check', { text, cwd })).toMatchObject({
    warnings: [{ line: 2, message: gone[0] }],
  });
  expect(
    await call('jobs.add', { ...job({ command: 'true' }), runAt: '2020-01-01T00:00:00.000Z' }),
  ).toMatchObject({
    warnings: [expect.stringContaining('That time has passed')],
  });

  await call('schedules.add', {
    name: 'b',
    cron: '@yearly',
    job: job({ workflow: { text: 'steps: [{ run: ./runs.sh }]' } }),
  });
  sandbox.write('inbox/.keep');
  await call('batches.start', {
    name: 'c',
    folder: sandbox.path('inbox'),
    watch: true,
    job: job({ command: ['./runs.sh', '{}'] }),
  });
  rmSync(sandbox.path('runs.sh'));
  const runs = sandbox.path('runs.sh');
  expect((await call('doctor', {})).checks.find(({ name }) => name === 'path')).toMatchObject({
    status: 'warning',
    message: `Schedule "a" would not find its folder ${cwd}. Schedule "b" would not find ${runs}. Batch "c" would not find ${runs}.`,
  });
});

test.each([
  ['echo data | lull add -- cat', true],
  ['lull add -- cat < list', true],
  ['echo data | lull add --stdin data -- cat', false],
  ['while read name; do lull add -- cat; done < list', false],
  ['cat list | while read name; do lull add -- cat; done', false],
])('%s warns of dropped input: %s', async (line, warns) => {
  const sandbox = createSandbox();
  sandbox.write('list', 'one\n');
  sandbox.write('bin/lull', `#!/bin/sh\nexec '${process.execPath}' '${LAUNCHER}' "$@"`, 0o755);
  const env = { ...sandbox.env, PATH: `${sandbox.path('bin')}:${sandbox.env.PATH}` };
  const { stderr } = await promisify(execFile)('/bin/sh', ['-c', `${line}; true`], {
    cwd: sandbox.work,
    env,
  });
  expect(stderr.includes('does not reach the job')).toBe(warns);
});
