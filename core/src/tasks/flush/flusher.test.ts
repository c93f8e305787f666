import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { createSandbox } from '../../../test/world.ts';
import type { FlushFailure } from '../../platform/base/platform.ts';
import { platform } from '../../platform/current.ts';
import type { Clock } from '../../timers/clock.ts';
import { endingAfterFlush } from './flush-ending.ts';
import { Flusher } from './flusher.ts';

const withoutWaits: Clock = {
  now: () => 0,
  after: (_delayMs, callback) => (queueMicrotask(callback), () => {}),
};

/** The system answers each flush with the next of `answers`, and after those with success. */
function setUp(...answers: FlushFailure[]) {
  const sandbox = createSandbox();
  const flushed: string[] = [];
  vi.spyOn(platform as Required<typeof platform>, 'flushFileSystem').mockImplementation(async (folder) => {
    flushed.push(folder);
    return answers.shift() ?? null;
  });
  const flusher = new Flusher(withoutWaits);
  const prepare = (paths = [sandbox.work], needs: string[] = []) =>
    flusher.prepare({ paths, needs, files: [] });
  return { sandbox, flushed, prepare };
}

test('a failed write, which the system reports once, fails every run that was open and no later one', async () => {
  const { sandbox, prepare } = setUp({ type: 'failed', cause: 'Input/output error' });
  const [first, second] = [prepare(), prepare()];
  const problems = [{ type: 'failed', path: sandbox.work, cause: 'Input/output error' }];
  expect([await first.run(), await second.run(), await prepare().run()]).toEqual([problems, problems, []]);
});

test('a flush that a signal ended is made again', async () => {
  const { flushed, prepare } = setUp({ type: 'not-run', cause: 'ended' });
  expect(await prepare().run()).toEqual([]);
  expect(flushed).toHaveLength(2);
});

test('a success whose flush cannot be made at all says so', async () => {
  const notRun = { type: 'not-run', cause: 'spawn sync ENOENT' } as const;
  const { sandbox, prepare } = setUp(notRun, notRun, notRun);
  expect(endingAfterFlush({ type: 'done' }, await prepare().run())).toEqual({
    type: 'done',
    reason: `Lull could not confirm that its writes to ${sandbox.work} reached the disk: spawn sync ENOENT`,
  });
});

test('a folder that the command deleted is flushed through the one above it', async () => {
  const { sandbox, flushed, prepare } = setUp();
  const flush = prepare();
  rmSync(sandbox.work, { recursive: true });
  expect(await flush.run()).toEqual([]);
  expect(flushed).toEqual([sandbox.root]);
});

test('a drive that went during the run fails it, unless it was only a need, which the command may have ejected', async () => {
  const { sandbox, prepare } = setUp();
  const mounts = vi
    .spyOn(platform, 'readMounts')
    .mockReturnValue((folder) => (folder === sandbox.work ? '1' : undefined));
  const [asFolder, asNeed] = [prepare(), prepare([], [sandbox.work])];
  mounts.mockReturnValue(() => undefined);
  const gone = { path: sandbox.work, cause: 'the drive was no longer mounted' };
  expect([await asFolder.run(), await asNeed.run()]).toEqual([
    [{ type: 'failed', ...gone }],
    [{ type: 'unconfirmed', ...gone }],
  ]);
});
