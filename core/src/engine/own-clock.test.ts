import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../../test/world.ts';
import { createTestClock, defineTask, openEngine, type Clock } from '../index.ts';

test('an engine runs on a clock that has only now and after', async () => {
  const { now, after, advance } = createTestClock('2027-03-01T09:00:00Z');
  const clock: Clock = { now, after };
  const engine = openEngine({ home: createSandbox().home, clock });
  onTestFinished(() => engine.close());
  const greet = defineTask({ kind: 'greet', payload: { parse: String } });
  const greeted: string[] = [];
  engine.handle(greet, ({ payload }) => void greeted.push(payload));
  engine.enqueue(greet, 'Ada', { delayMs: 1000 });

  await advance(999);
  await engine.drain();
  expect(greeted).toEqual([]);
  await advance(1);
  await engine.drain();
  expect(greeted).toEqual(['Ada']);
});
