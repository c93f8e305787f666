import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isAlive, type Sandbox } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { KeptRun } from '../../keeper/kept-run.ts';
import { Ticker } from '../../keeper/ticker.ts';
import type { Platform } from '../../platform/base/platform.ts';
import { readListing } from '../../platform/base/process-listing.ts';
import { platform } from '../../platform/current.ts';
import { listenAt } from '../../platform/ipc/local-socket.ts';
import { currentBoot, identify, processProbe } from '../../platform/process-probe.ts';
import { planSettlement } from '../../queue/settlement.ts';
import { createTestClock } from '../../timers/test-clock.ts';
import { RunFiles } from '../output/run-files.ts';
import { inspectRun } from './inspect-run.ts';
import { appendRecord } from './run-record.ts';
import { endUnadoptedRuns } from './unadopted-runs.ts';

/** Has a shell line stand in for `ps`. Returns a function that puts the system's own listing back. */
function listWith(line: string): () => void {
  const original = { ...platform };
  const restore = (): void => void Object.assign(platform, original);
  onTestFinished(restore);
  const listProcesses: Platform['listProcesses'] = () => readListing('/bin/sh', ['-c', line]);
  Object.assign(platform, { listProcesses, findProcess: undefined });
  return restore;
}

const clock = createTestClock();

/** Turns the clock until the work is done. */
async function finish<Result>(work: Promise<Result>): Promise<Result> {
  let isDone = false;
  const settled = work.finally(() => (isDone = true));
  settled.catch(() => {});
  await expect.poll(() => clock.advance(250).then(() => isDone)).toBe(true);
  return settled;
}

function startSleeper({ env }: Sandbox): { pid: number; end: () => Promise<unknown> } {
  const child = spawn('sleep', ['600'], { detached: true, stdio: 'ignore', env });
  return { pid: child.pid ?? 0, end: () => (child.kill(), once(child, 'exit')) };
}

/** The record of a run whose keeper and command are both running. */
function recordRun(): { files: RunFiles; keeper: ReturnType<typeof startSleeper>; command: number } {
  const sandbox = createSandbox();
  const files = new RunFiles(sandbox.home);
  mkdirSync(files.live, { recursive: true });
  const [keeper, command] = [startSleeper(sandbox), startSleeper(sandbox).pid];
  appendRecord(files.record(1), {
    takenBy: { ...identify(keeper.pid), name: 'k', boot: currentBoot() },
    marker: 'LULL_RUN=none',
    leader: identify(command),
  });
  return { files, keeper, command };
}

const SELF = `${process.pid} 1 1 S now`;

describe.each([
  ['is empty', 'true', 'the list was empty'],
  ['fails', `echo ${SELF}; exit 3`, 'sh failed with exit code 3'],
  ['is killed', `echo ${SELF}; kill -s KILL $$`, 'sh failed with SIGKILL'],
  ['stops within a line', `echo ${SELF}; printf '7 1 1 S no'`, 'the list was cut short'],
  ['has a warning for a line', `echo ${SELF}; echo Out of memory`, 'a line that could not be read'],
  ['lacks Lull itself', 'echo 1 0 1 S now', 'the list was incomplete'],
])('when the list of processes %s', (_name, line, cause) => {
  test('a cancel ends the command and its group, and says what it could not check', async () => {
    const sandbox = createSandbox();
    listWith(line);
    const launch = {
      program: 'sh',
      args: ['-c', `trap 'echo > cleaned; exit' TERM; sh -c 'echo $$ > child; sleep 600; :' & wait`],
      isShell: true,
      cwd: sandbox.work,
      env: sandbox.env,
      marker: 'A=1',
      secrets: [],
      timeoutMs: null,
    };
    const run = new KeptRun(launch, {
      clock,
      ticker: new Ticker(clock),
      pipe: null,
      onChange: () => {},
      onStart: () => {},
      onOutput: () => {},
    });
    await expect.poll(() => sandbox.read('child')).not.toBe('');
    run.stop('request');
    await expect.poll(() => sandbox.read('cleaned')).toBe('\n');
    const ending = await finish(run.ending);
    expect(isAlive(Number(sandbox.read('child')))).toBe(false);

    const job = { id: 1, attempts: 1, attemptLimit: 3, timesLost: 0, backoff: {}, failOnCrash: false };
    const cancelled = planSettlement({ ...job, cancelling: true }, ending, 0);
    expect(cancelled.reason).toMatch(/^Cancelled while it ran\. Lull could not check that/);
    expect(cancelled.reason).toContain(cause);
    expect(planSettlement({ ...job, cancelling: false }, ending, 0).state).toBe('failed');
  });

  test('the job of a keeper that died is not run again, and no unproven process is signalled', async () => {
    const { files, keeper, command } = recordRun();
    await keeper.end();
    listWith(line);
    expect(await finish(inspectRun(files, clock, 1, false))).toMatchObject({
      ending: { type: 'abandon', reason: expect.stringContaining(cause) },
    });
    expect(isAlive(command)).toBe(true);
  });
});

describe.each([
  ['is empty', 'true'],
  ['stops after the line of Lull itself', `echo ${SELF}`],
])('when the list of processes %s', (_name, line) => {
  test("an owner's jobs are left to it until it has ended", async () => {
    const owner = startSleeper(createSandbox());
    const described = JSON.stringify({ ...JSON.parse(processProbe.self()), ...identify(owner.pid) });
    listWith(line);
    expect(processProbe.check(described)).toBe('alive');
    await owner.end();
    expect(processProbe.check(described)).toBe('dead');
  });

  test('the run of a keeper that answers is adopted', async () => {
    const { files } = recordRun();
    const server = await listenAt(files.socket('k'), (socket) => socket.destroy());
    onTestFinished(() => void server.close());
    listWith(line);
    expect(await inspectRun(files, clock, 1, false)).toEqual({ type: 'running' });
  });

  test('a catalog is not replaced under a command that may be running', async () => {
    const { files } = recordRun();
    listWith(line);
    await expect(finish(endUnadoptedRuns(files, clock))).rejects.toThrow(
      'could not check that a running job',
    );
  });
});

test('a listing that fails for a moment only delays a recovery', async () => {
  const { files, keeper, command } = recordRun();
  await keeper.end();
  const restore = listWith('true');
  const inspection = inspectRun(files, clock, 1, false);
  await clock.advance(500);
  expect(isAlive(command)).toBe(true);
  restore();
  expect(await finish(inspection)).toMatchObject({ ending: { type: 'lost' } });
  expect(isAlive(command)).toBe(false);
});

test('a run with no record is not called unstarted on an empty listing', async () => {
  const { files } = recordRun();
  listWith('true');
  expect(await finish(inspectRun(files, clock, 2, false))).toMatchObject({ ending: { type: 'abandon' } });
});

test('an owner that could not read its own start time is not taken for dead', () => {
  const { pid } = startSleeper(createSandbox());
  expect(processProbe.check(JSON.stringify({ ...JSON.parse(processProbe.self()), pid, start: '' }))).toBe(
    'alive',
  );
});

test("an owner that could not read the boot's id is not taken to be of an earlier boot", () => {
  const owner = identify(startSleeper(createSandbox()).pid);
  const self: object = JSON.parse(processProbe.self());
  expect(processProbe.check(JSON.stringify({ ...self, ...owner, boot: '1800000000' }))).toBe('alive');
  expect(processProbe.check(JSON.stringify({ ...self, ...owner, boot: 'another-id' }))).toBe('rebooted');
});
