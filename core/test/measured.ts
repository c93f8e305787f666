import { DAY } from '../src/contract/index.ts';
import type { StoredEnding } from '../src/queue/outcome.ts';
import { settle } from '../src/queue/run/settle.ts';
import { createWorking, type Working } from './scheduled.ts';

export interface Measuring extends Working {
  /** Ends the next job that is ready, as a command with these figures would. Returns its id. */
  end: (ending: Partial<StoredEnding>) => number;
  /** A run of the schedule on each of the next days, which takes so many seconds. */
  nights: (seconds: number[], name?: string) => void;
}

export async function createMeasuring(start?: string): Promise<Measuring> {
  const world = await createWorking(start);
  const { catalog, context } = world.runtime;
  const end: Measuring['end'] = (ending) => {
    const { runId, jobId } = world.claim();
    catalog.transact(() => settle(context, runId, { type: 'done', ...ending } as StoredEnding));
    return jobId;
  };
  return {
    ...world,
    end,
    nights(seconds, name) {
      for (const each of seconds) {
        world.clock.jump(DAY);
        world.runNow(name);
        end({ activeMs: each * 1000 });
      }
    },
  };
}
