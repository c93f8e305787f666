import { spawn } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serve } from '../../../test/served.ts';
import { LAUNCHER, type Sandbox } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';

const AWKWARD = `Ann's $(touch ran) "2026": café!`;
const LULL = `'${process.execPath}' -- '${LAUNCHER}'`;

const SHELLS = {
  bash: { start: 'bash --rcfile rc -i', rc: `PS1='ready> '; eval "$(${LULL} completion bash)"` },
  zsh: {
    start: 'ZDOTDIR=. zsh -d -i',
    rc: `PS1='ready> '; autoload -U compinit; compinit -u -D; eval "$(${LULL} completion zsh)"`,
  },
  fish: {
    start: `fish --no-config -i -C 'source rc'`,
    rc: `set fish_autosuggestion_enabled 0; function fish_prompt; echo -n 'ready> '; end; ${LULL} completion fish | source`,
  },
};

/** Opens the shell in a terminal, where `lull` only writes down its arguments. */
async function openShell(sandbox: Sandbox, name: keyof typeof SHELLS) {
  const { start, rc } = SHELLS[name];
  for (const file of ['rc', '.zshrc']) sandbox.write(file, rc);
  sandbox.write('bin/lull', `#!/bin/sh\nprintf '%s\\n' "$@" > part; mv part got\n`, 0o755);
  const terminal = spawn('script', ['-qfec', start, '/dev/null'], {
    cwd: sandbox.work,
    env: { ...sandbox.env, TERM: 'xterm', PATH: `${sandbox.path('bin')}:${sandbox.env.PATH}` },
  });
  onTestFinished(() => void terminal.kill('SIGKILL'));
  let screen = '';
  terminal.stdout.on('data', (bytes) => (screen += bytes));
  await expect.poll(() => screen).toContain('ready>');

  /** Types the keys and Enter, and returns the arguments that `lull` got. */
  return async (keys: string) => {
    rmSync(sandbox.path('got'), { force: true });
    terminal.stdin.write(`${keys}\n`);
    await expect.poll(() => existsSync(sandbox.path('got')) || screen).toBe(true);
    return sandbox.read('got').trimEnd().split('\n');
  };
}

describe.each(['bash', 'zsh', 'fish'] as const)('in %s', (shell) => {
  test('Tab completes commands, options, names, ids and files, each as one unchanged word', async () => {
    const sandbox = createSandbox();
    const { call, add } = await serve(sandbox);
    await call('queues.set', { name: 'downloads', when: 'manual' });
    await call('schedules.add', { name: 'nightly', cron: '@yearly', job: { command: 'true' } });
    sandbox.write('my report.yaml');
    sandbox.write('empty/.keep');
    await call('batches.start', {
      name: AWKWARD,
      folder: sandbox.path('empty'),
      job: { command: 'true {}' },
    });
    const id = String(await add({ command: 'true', queue: 'downloads' }));
    const type = await openShell(sandbox, shell);

    expect(await type('lull sched\tbackf\tni\t')).toEqual(['schedule', 'backfill', 'nightly']);
    expect(await type('lull add --prio\thi\t--queue=dow\t')).toEqual([
      'add',
      '--priority',
      'high',
      '--queue=downloads',
    ]);
    expect(await type('lull batch show A\t')).toEqual(['batch', 'show', AWKWARD]);
    expect(await type(`lull wait --batch "Ann's \t`)).toEqual(['wait', '--batch', AWKWARD]);
    expect(await type('lull add --after batch:An\t')).toEqual(['add', '--after', `batch:${AWKWARD}`]);
    expect(await type('lull cancel \t')).toEqual(['cancel', id]);
    expect(await type('lull apply my\t')).toEqual(['apply', 'my report.yaml']);
    expect(await type('lull add -- sha256s\tmy\t')).toEqual(['add', '--', 'sha256sum', 'my report.yaml']);
    expect(await type('lull add --name my\t')).toEqual(['add', '--name', 'my']);
    expect(await type(`lull add --name '$(touch ran)' --queue dow\t`)).toContain('downloads');
    expect(existsSync(sandbox.path('ran'))).toBe(false);
  }, 120_000);
});

test('names come from the data folder that the line gives, with no engine, and none is created', async () => {
  const sandbox = createSandbox();
  const offered = async (line: string) => (await sandbox.lull('completion', 'fish', `--line=${line}`)).stdout;
  expect(await offered('lull queue pause ')).toBe('words\n');
  expect(existsSync(sandbox.home)).toBe(false);

  await sandbox.lull('--home', 'other', 'queue', 'set', 'photos');
  expect(await offered('TZ=UTC lull --home other queue pause p')).toBe('words\nphotos\t\n');
  expect(await offered('lull schedule edit x --unset timeo')).toBe('words\ntimeout\tTimeout\n');
  expect(await offered('lull help queue hi')).toMatch(/^words\nhistory\t/);
});
