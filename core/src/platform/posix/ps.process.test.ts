import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive, type Sandbox } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { systemClock } from '../system-clock.ts';
import type { Platform } from '../base/platform.ts';
import type { ProcessId } from '../base/process-listing.ts';
import { platform } from '../current.ts';
import { startedJustAfter } from '../darwin/processes.ts';
import { identify } from '../process-probe.ts';
import { endTree } from '../process-tree.ts';
import { findByName, listProcesses, listStartedWith, listUsage } from './ps.ts';

// The option of Linux's ps that does what -E does on macOS.
const WITH_ENVIRONMENT = 'e';

/** Has this process see the others only through `ps`, as on macOS. */
function useOnlyPs(more: Partial<Platform> = {}): void {
  const changes = {
    listProcesses,
    findProcess: undefined,
    containers: undefined,
    startedJustAfter: undefined,
    listStartedWith: (variable: string) => listStartedWith(variable, WITH_ENVIRONMENT),
    ...more,
  };
  const original = Object.keys(changes).map((name) => [name, platform[name as keyof Platform]]);
  onTestFinished(() => void Object.assign(platform, Object.fromEntries(original)));
  Object.assign(platform, changes);
}

/** Starts a run that leaves `orphan` behind, and kills its leader. */
async function orphanRun(sandbox: Sandbox, wrapper: string): Promise<{ leader: ProcessId; orphan: number }> {
  const child = spawn('sh', ['-c', `${wrapper} sh -c 'echo $$ > orphan; exec sleep 600' & wait`], {
    cwd: sandbox.work,
    env: { ...sandbox.env, MARK: sandbox.root },
    detached: true,
    stdio: 'ignore',
  });
  await expect.poll(() => sandbox.read('orphan')).not.toBe('');
  const leader = identify(child.pid ?? 0);
  child.kill('SIGKILL');
  await once(child, 'exit');
  return { leader, orphan: Number(sandbox.read('orphan')) };
}

test('a process that outlived its leader and left the group is found by its marker, and a search for that is not', async () => {
  const sandbox = createSandbox();
  const marker = `MARK=${sandbox.root}`;
  useOnlyPs();
  const { pid: search = 0 } = spawn('grep', [marker], { env: sandbox.env });
  const { leader, orphan } = await orphanRun(sandbox, 'setsid');
  expect(await endTree({ leader, marker }, systemClock)).toEqual({ survivors: [], unchecked: null });
  expect([isAlive(orphan), isAlive(search)]).toEqual([false, true]);
});

test('a process that shows no marker is found by its group, if it started before the id could be reused', async () => {
  const sandbox = createSandbox();
  useOnlyPs({ startedJustAfter });
  const { leader, orphan } = await orphanRun(sandbox, 'env -u MARK');
  const marker = `MARK=${sandbox.root}`;

  const longBefore = { ...leader, start: 'Mon Mar  1 09:00:00 2021' };
  expect(await endTree({ leader: longBefore, marker }, systemClock)).toEqual({
    survivors: [],
    unchecked: `process ${orphan} may be part of it`,
  });
  expect(isAlive(orphan)).toBe(true);

  expect(await endTree({ leader, marker }, systemClock)).toEqual({ survivors: [], unchecked: null });
  expect(isAlive(orphan)).toBe(false);
});

test("a process's memory and processor time are read", async () => {
  const work =
    'globalThis.held = Buffer.alloc(2e8, 1); while (process.cpuUsage().user < 1.1e6); console.log(); process.stdin.resume()';
  const child = spawn(process.execPath, ['-e', work], { env: createSandbox().env });
  await once(child.stdout, 'data');
  const usage = (await listUsage()).find(({ pid }) => pid === child.pid);
  expect(usage?.parent).toBe(process.pid);
  expect(usage?.residentBytes).toBeGreaterThan(2e8);
  expect(usage?.residentBytes).toBeLessThan(4e8);
  expect(usage?.cpuMs).toBeGreaterThanOrEqual(1000);
  expect(usage?.cpuMs).toBeLessThan(10_000);
});

test('a program is found by its name, with a space and in any case, until it ends', async () => {
  const sandbox = createSandbox();
  const name = `Nap ${process.pid}`;
  symlinkSync('/bin/sleep', sandbox.path(name));
  const child = spawn(sandbox.path(name), ['600'], { env: sandbox.env });
  expect(await findByName(name.toUpperCase())).toEqual([child.pid]);
  child.kill();
  await once(child, 'exit');
  expect(await findByName(name)).toEqual([]);
});
