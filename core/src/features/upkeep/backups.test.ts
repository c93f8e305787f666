import { expect, test } from 'vitest';
import { createWorld, note } from '../../../test/world.ts';
import { changeSettings } from '../../catalog/settings.ts';
import { DAY } from '../../contract/index.ts';

test('pruning uses the retention from the settings', async () => {
  const { runtime, engine, clock } = createWorld();
  engine.cancel(engine.enqueue(note, 'old').id);
  clock.jump(2 * DAY);
  expect(await engine.prune()).toBe(0);
  changeSettings(runtime.catalog, { keepForMs: DAY });
  expect(await engine.prune()).toBe(1);
});
