import { spawn } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive, type Sandbox } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { currentBoot, identify } from '../../platform/process-probe.ts';
import { systemClock } from '../../platform/system-clock.ts';
import { RunFiles } from '../output/run-files.ts';
import { inspectRun } from './inspect-run.ts';
import { Keepers } from './keepers.ts';
import { appendRecord } from './run-record.ts';

function setUp(): { files: RunFiles; sandbox: Sandbox; unrelated: number } {
  const sandbox = createSandbox();
  const files = new RunFiles(sandbox.home);
  mkdirSync(files.live, { recursive: true });
  const { pid = 0 } = spawn('sleep', ['600'], { detached: true, stdio: 'ignore', env: sandbox.env });
  return { files, sandbox, unrelated: pid };
}

test('a recorded process id that now belongs to another program is left alone', async () => {
  const { files, unrelated } = setUp();
  const earlier = { pid: unrelated, start: '1' };
  appendRecord(files.record(1), {
    takenBy: { ...earlier, name: 'k', boot: currentBoot() },
    marker: 'LULL_RUN=x',
    leader: earlier,
  });
  expect(await inspectRun(files, systemClock, 1, false)).toMatchObject({ ending: { type: 'lost' } });
  expect(isAlive(unrelated)).toBe(true);
});

test('a process with the recorded id and start time is left alone after a reboot', async () => {
  const { files, unrelated } = setUp();
  const lookalike = identify(unrelated);
  appendRecord(files.record(1), {
    takenBy: { ...lookalike, name: 'k', boot: 'earlier' },
    marker: 'LULL_RUN=x',
    leader: lookalike,
  });
  expect(await inspectRun(files, systemClock, 1, true)).toMatchObject({
    ending: { reason: 'The machine restarted while it ran' },
  });
  expect(isAlive(unrelated)).toBe(true);
});

test('a run that never started is released, and a keeper that receives it late does not start it', async () => {
  const { files, sandbox } = setUp();
  expect(await inspectRun(files, systemClock, 1, false)).toMatchObject({ ending: { type: 'unstarted' } });

  const keepers = new Keepers({ files, clock: systemClock, onOutput: () => {} });
  onTestFinished(() => keepers.close());
  const launch = {
    program: 'touch',
    args: ['ran'],
    isShell: false,
    cwd: sandbox.work,
    env: sandbox.env,
    marker: 'A=1',
    secrets: [],
    timeoutMs: null,
  };
  const { signal } = new AbortController();
  const flush = { paths: [], needs: [], files: [] };
  expect(await keepers.run({ runId: 1, signal, flush, onLive: () => {} }, launch)).toMatchObject({
    reason: 'A recovery released the job before it started',
  });
  expect(await keepers.run({ runId: 2, signal, flush, onLive: () => {} }, launch)).toMatchObject({
    type: 'done',
  });
});

test('after a reboot a missing record proves nothing, so the run counts as lost', async () => {
  expect(await inspectRun(setUp().files, systemClock, 1, true)).toMatchObject({ ending: { type: 'lost' } });
});

test('an exit is read past a line that a full disk cut short', async () => {
  const { files } = setUp();
  const exit = { ending: { type: 'done' as const }, endedAt: 5 };
  appendRecord(files.record(1), { takenBy: { pid: 1, start: '', name: 'k', boot: currentBoot() } });
  appendFileSync(files.record(1), '{"exit":{"end');
  appendRecord(files.record(1), { exit });
  expect(await inspectRun(files, systemClock, 1, false)).toEqual({ type: 'over', ...exit });
});
