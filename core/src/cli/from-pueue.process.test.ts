import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blocksOf, read } from '../../test/manual-pages.ts';
import { LAUNCHER, until, type Result, type Sandbox } from '../../test/sandbox.ts';
import { serve } from '../../test/served.ts';
import { createSandbox } from '../../test/world.ts';
import { HOUR } from '../contract/index.ts';

const PAGE = 'docs/from-pueue.md';
const blocks = (label: string) =>
  blocksOf(PAGE).flatMap((block) => (block.label === label ? [block.text] : []));

function createScene() {
  const sandbox = createSandbox();
  const bin = join(sandbox.root, 'bin');
  sandbox.write('../bin/lull', `#!/bin/sh\nexec '${process.execPath}' -- '${LAUNCHER}' "$@"\n`, 0o755);
  sandbox.env.PATH = `${bin}:${sandbox.env.PATH}`;
  sandbox.write('Photos/a.jpg');
  return sandbox;
}

function runLine({ work, env }: Sandbox, line: string): Promise<Result> {
  return new Promise((resolve) =>
    execFile('/bin/sh', ['-ec', line], { cwd: work, env }, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    ),
  );
}

test('the first example lists the archive once it is made', async () => {
  const sandbox = createScene();
  await serve(sandbox);
  expect(await runLine(sandbox, blocks('engine').join(''))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Photos/a.jpg'),
  });
});

const hoursAway = (hours: number) =>
  expect.toSatisfy((at) => Math.round((Date.parse(at) - Date.now()) / HOUR) === hours);
const [succeeded, cancelled] = [{ state: 'succeeded' }, { state: 'cancelled' }];

/** What each command of the table must do: to jobs by their id, to queues by their name, and to its output. */
const EFFECTS = {
  'lull add -- ls Photos': { jobs: { 6: { ...succeeded, tail: 'a.jpg' } } },
  "lull add --pipefail -- 'ls | wc -l'": { jobs: { 6: { ...succeeded, tail: '1' } } },
  'lull add --queue downloads --name list --cwd Photos --priority high -- ls': {
    jobs: {
      6: {
        queue: 'downloads',
        name: 'list',
        priority: 'high',
        payload: { cwd: expect.stringMatching(/Photos$/) },
      },
    },
  },
  'lull add --after 3 --after 4 -- ls': { jobs: { 6: { after: [3, 4], waitReason: 'after' } } },
  'lull add --in 3h -- ls': { jobs: { 6: { runAt: hoursAway(3) } } },
  'lull add --at 18:00 -- ls': { jobs: { 6: { runAt: expect.stringMatching(/:00\.000Z$/) } } },
  'lull add --paused -- ls': { jobs: { 6: { state: 'pending', pausedByUser: true } } },
  'lull add --print-id -- ls': { prints: /^6\n$/ },
  'lull job start $(lull add --print-id --queue downloads -- ls)': {
    jobs: { 3: { state: 'running' }, 6: succeeded },
  },
  'lull add --follow -- ls Photos': { prints: /^a.jpg\n$/ },
  'lull jobs --unfinished': { prints: /^ID.*\n 5 .*\n 4 .*\n 3 .*\n$/ },
  'lull jobs --queue downloads': { prints: /^ID.*\n 5 .*\n 4 .*\n 3 .*\n$/ },
  'lull jobs --state failed --since 12h': { prints: /^ID.*\n 2 .*\n$/ },
  'lull show 1': { prints: /succeeded/ },
  'lull logs 1 --tail 2': { prints: /^2\n3\n$/ },
  'lull logs 1 --follow': { prints: /^1\n2\n3\n$/ },
  'lull wait 1 2': { code: 1, prints: /succeeded[^]*failed/ },
  'lull wait --queue default': { code: 1, prints: /No job waits or runs/ },
  'lull job pause 3 4': { jobs: { 3: { paused: true }, 4: { pausedByUser: true } } },
  'lull job resume 4': { first: 'lull job pause 4', jobs: { 4: { pausedByUser: false } } },
  'lull edit 4 --in 3h': { jobs: { 4: { runAt: hoursAway(3) } } },
  'lull job start 5': { jobs: { 4: { state: 'pending' }, 5: succeeded } },
  'lull job front 5': { jobs: { 5: { atFront: true } } },
  'lull edit 4 --name newer -- ls -l': { jobs: { 4: { name: 'newer', payload: { command: ['ls', '-l'] } } } },
  'lull edit 4 --env LEVEL=9': { jobs: { 4: { payload: { env: { LEVEL: '9' } } } } },
  'lull copy 2': { jobs: { 2: { attempts: 1 }, 6: { exitCode: 7 } } },
  'lull copy 2 -- ls Photos': { jobs: { 6: { ...succeeded, tail: 'a.jpg' } } },
  'lull retry 2': { jobs: { 2: { attempts: 2 } } },
  'lull retry 2 -- ls Photos': {
    first: 'lull add --after 2 -- true',
    jobs: { 2: { ...succeeded, tail: 'a.jpg' }, 6: succeeded },
  },
  'lull retry --failed': { jobs: { 1: { attempts: 1 }, 2: { attempts: 2 } } },
  'lull cancel 3 4': { jobs: { 3: cancelled, 4: cancelled, 5: succeeded } },
  'lull cancel --queue downloads': { jobs: { 3: cancelled, 4: cancelled, 5: cancelled } },
  'lull cancel --all': { jobs: { 3: cancelled, 4: cancelled, 5: cancelled } },
  'lull dismiss 2': { jobs: { 2: { dismissed: true } } },
  'lull settings --keep-for 7d': { prints: /7 ?d/ },
  'lull queue list': { prints: /downloads/ },
  'lull queue set videos --concurrency 3': { queues: { videos: { concurrency: 3 } } },
  'lull queue remove idle': { queues: { idle: null } },
  'lull queue pause downloads': { queues: { downloads: { paused: true } }, jobs: { 3: { paused: false } } },
  'lull queue resume downloads': {
    first: 'lull queue pause downloads',
    queues: { downloads: { paused: false } },
  },
  'lull job pause --queue downloads': {
    prints: /^Paused 3 jobs/,
    jobs: { 3: { paused: true }, 5: { pausedByUser: true } },
  },
  'lull job resume --all': {
    first: 'lull job pause 3 4',
    prints: /^Resumed 2 jobs/,
    jobs: { 3: { paused: false }, 4: { pausedByUser: false } },
  },
  'lull pause --for 2h': { jobs: { 4: { waitReason: 'pause' } } },
  'lull resume': { first: 'lull pause', jobs: { 4: { waitReason: 'slot' } } },
  "lull add --on-success 'touch done' --on-failure 'touch failed' -- ls": {
    jobs: { 6: { journal: expect.arrayContaining([expect.objectContaining({ event: 'hook' })]) } },
  },
  'lull completion bash': { prints: /complete -F/ },
  'lull stop': { prints: /stopped/i },
};

test('every command of the table for pueue has its effect written down', () => {
  const [, rows = ''] = /^\| pueue +\|(.*?)\n\n/ms.exec(read(PAGE)) ?? [];
  const commands = [...rows.matchAll(/`(lull .*?)`/g)].map(([, command]) => command.replaceAll('\\|', '|'));
  expect(commands).toEqual(Object.keys(EFFECTS));
});

test.each(Object.entries(EFFECTS))(
  '%s',
  async (line, { first, code = 0, prints = /./, jobs = {}, queues = {} }) => {
    const sandbox = createScene();
    const { call, add, run, expectJob } = await serve(sandbox);
    await call('queues.set', { name: 'downloads' });
    await run('seq 3');
    await run('exit 7');
    for (const command of [until('never'), 'true', 'true']) await add({ command, queue: 'downloads' });
    await expectJob(3, { state: 'running' });
    if (first) await runLine(sandbox, first);

    expect(await runLine(sandbox, line)).toMatchObject({ code, stdout: expect.stringMatching(prints) });
    for (const [id, expected] of Object.entries(jobs)) await expectJob(Number(id), expected);
    for (const [name, expected] of Object.entries(queues)) {
      const queue = (await call('queues.list', {})).find((each) => each.name === name) ?? null;
      expect({ queue }).toMatchObject({ queue: expected });
    }
  },
);

function filesOf({ work }: Sandbox) {
  const names = readdirSync(work, { recursive: true, encoding: 'utf8' }).sort();
  return names.map((name) => [
    name,
    statSync(join(work, name)).isFile() && readFileSync(join(work, name), 'base64'),
  ]);
}

test.each(blocks('pair').map((text) => text.split('\n\n')))(
  'Lull gives what this gives: %s',
  async (theirs, ours) => {
    const [parallel, lull] = [createScene(), createScene()];
    for (const sandbox of [parallel, lull]) {
      sandbox.write('logs/app.log', 'warning\nerror\nwarning\n');
      sandbox.write("logs/it's $HOME.log", 'quiet\n');
      sandbox.write('pairs.tsv', "logs/app.log\tfirst copy\nlogs/it's $HOME.log\tsecond copy\n");
      sandbox.write('Photos/2026/.keep');
      for (const name of ['a b.png', '2026/c.png'])
        execFileSync('convert', ['-size', '16x16', 'gradient:', '-strip', sandbox.path(`Photos/${name}`)]);
      // gzip stores a file's time.
      execFileSync('find', [sandbox.work, '-exec', 'touch', '-d', '2026-01-01', '{}', '+']);
    }
    const before = filesOf(parallel);
    await serve(lull);
    const [expected, got] = [await runLine(parallel, theirs), await runLine(lull, ours)];

    expect([expected.code, got]).toMatchObject([0, { code: 0 }]);
    expect(filesOf(lull)).toEqual(filesOf(parallel));
    if (expected.stdout) expect(got.stdout).toBe(expected.stdout);
    else expect(filesOf(lull)).not.toEqual(before);
  },
);
