import { utimesSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../../test/world.ts';
import { lockFile } from '../client/home.ts';
import { retryUntilConnected } from '../client/retry-connect.ts';
import { SECOND } from '../contract/index.ts';
import { createTestClock } from '../timers/test-clock.ts';
import { tryLock } from './lock.ts';

test('a command waits for as long as others take turns, and gives up a minute into one turn', async () => {
  const { home } = createSandbox();
  const clock = createTestClock();
  let unlock = tryLock(home);
  onTestFinished(() => unlock());
  let failure;
  void retryUntilConnected(home, async () => tryLock(home), clock).catch((error) => (failure = error));

  for (let turn = 1; turn <= 3; turn += 1) {
    // Real turns are further apart than the precision of a file's time.
    utimesSync(lockFile(home), turn, turn);
    await clock.advance(50 * SECOND);
    unlock();
    unlock = tryLock(home);
    await clock.advance(50 * SECOND);
  }
  expect(failure).toBeUndefined();
  await clock.advance(12 * SECOND);
  expect(failure.message).toContain('has not answered for a minute');
});
