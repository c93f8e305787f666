import { setImmediate as nextTurn } from 'node:timers/promises';
import { SECOND } from '../../../src/contract/index.ts';
import type { MoveOf, Scenario } from './scenario.ts';

/** The next move may come at once, in the middle of the engine's work, or after it. */
async function letTimePass(scenario: Scenario): Promise<void> {
  const { random, machine } = scenario;
  if (random.chance(0.2)) return;
  if (random.chance(0.25)) return nextTurn();
  if (random.chance(0.7)) await scenario.runUntilIdle();
  await machine.clock.advance(random.chance(0.2) ? 0 : random.logUniform(20, 20 * SECOND));
}

export async function playMoves<On extends Scenario>(
  scenario: On,
  moves: MoveOf<On>[],
  count = 80,
): Promise<void> {
  const { random, trace } = scenario;
  const weighted = moves.flatMap(([weight, make]) => Array.from({ length: weight }, () => make));
  for (let made = 0; made < count && !trace.failure; made += 1) {
    await random.pick(weighted)(scenario);
    if (random.chance(0.6)) scenario.launch('host');
    await letTimePass(scenario);
  }
}
