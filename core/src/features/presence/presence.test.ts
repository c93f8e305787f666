import { expect, test } from 'vitest';
import { createWorld } from '../../../test/world.ts';
import { HOUR, SECOND } from '../../contract/index.ts';
import { Presence } from './presence.ts';

test('a sleep stays on record, at its true length, when the heartbeats after it cannot be written', () => {
  const { clock, runtime } = createWorld();
  const presence = runtime.get(Presence);
  presence.beat();
  const from = clock.now();

  clock.jump(HOUR);
  runtime.catalog.db.exec('PRAGMA query_only = ON');
  for (let count = 0; count < 8; count++) {
    expect(() => presence.beat()).toThrow(/readonly/i);
    clock.jump(15 * SECOND);
  }
  runtime.catalog.db.exec('PRAGMA query_only = OFF');
  presence.beat();
  expect(presence.gaps(from + 1, clock.now())).toEqual([{ cause: 'asleep', from, to: from + HOUR }]);
});
