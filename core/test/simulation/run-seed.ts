import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeError } from '../../src/contract/index.ts';
import { copyEmptyCatalog } from './empty-catalog.ts';
import { playLibrary } from './library/play-library.ts';
import { Simulation } from './library/simulation.ts';
import type { Scenario } from './common/scenario.ts';
import type { SeedResult, Trace } from './common/trace.ts';
import { OrderSimulation } from './order/order-simulation.ts';
import { playOrder } from './order/play-order.ts';
import { playRates } from './rates/play-rates.ts';
import { RateSimulation } from './rates/rate-simulation.ts';
import { playRehearsal } from './rehearsal/play-rehearsal.ts';
import { RehearsalSimulation } from './rehearsal/rehearsal-simulation.ts';
import { playTimings } from './timings/play-timings.ts';
import { TimingSimulation } from './timings/timing-simulation.ts';
import { playUser } from './user/play-user.ts';
import { UserSimulation } from './user/user-simulation.ts';

async function playOut<On extends Scenario>(
  scenario: On,
  play: (scenario: On) => Promise<void>,
): Promise<Trace> {
  const { trace, machine } = scenario;
  const fail = (error: unknown): void =>
    trace.fail('only injected errors occur', (error instanceof Error && error.stack) || describeError(error));
  const onUncaught = (error: Error): void => {
    // The code of a process that has just crashed runs on until it reaches its closed catalog. A real one would be gone.
    const isOfDeadProcess =
      machine.crashedAt === machine.clock.monotonic() && /connection is not open/.test(error.message);
    if (!isOfDeadProcess) fail(error);
  };
  process.on('uncaughtException', onUncaught);
  await play(scenario).catch(fail);
  scenario.close();
  // Lets the seed's pending callbacks run, so that their errors are not attributed to the next one.
  for (let turn = 0; turn < 10; turn += 1) await nextTurn();
  process.off('uncaughtException', onUncaught);
  return trace;
}

/** Plays one seed, in a new folder under `folder`. Of every twelve, four are a program's, two are about timings or their rehearsal, one is about rates, one about order, and four are a user's. */
export async function simulate(seed: number, folder: string, withLines: boolean): Promise<SeedResult> {
  const root = mkdtempSync(join(folder, 'seed-'));
  try {
    const home = copyEmptyCatalog(folder, join(root, 'data'));
    const trace = await (seed % 3 === 0
      ? playOut(new Simulation(seed, home), playLibrary)
      : seed % 6 === 4
        ? seed % 24 === 22
          ? playOut(new RehearsalSimulation(seed, home), playRehearsal)
          : playOut(new TimingSimulation(seed, home), playTimings)
        : seed % 12 === 11
          ? playOut(new RateSimulation(seed, home), playRates)
          : seed % 12 === 8
            ? playOut(new OrderSimulation(seed, home), playOrder)
            : playOut(new UserSimulation(seed, home), playUser));
    const { failure, totals, lines } = trace.result(seed, withLines);
    // The folder's name is random, and would make two traces of one seed differ.
    const anonymous = (text: string): string => text.replaceAll(root, '');
    return {
      seed,
      failure: failure && { ...failure, detail: anonymous(failure.detail) },
      totals,
      lines: lines.map(anonymous),
    };
  } finally {
    rmSync(root, { recursive: true });
  }
}
