import { openCatalog } from '../../core/dist/catalog/open.js';
import { createApi } from '../../core/dist/engine/api.js';
import { compose } from '../../core/dist/engine/compose.js';
import { unwrap, type Call } from '../../core/dist/contract/index.js';
import { OWNER_FEATURES } from '../../core/dist/engine/owner-features.js';
import { BuiltInTasks } from '../../core/dist/features/commands/built-in-tasks.js';
import type { FolderOwner } from '../../core/dist/features/feature.js';
import { EngineLog } from '../../core/dist/features/log/engine-log.js';
import { scheduleContext } from '../../core/dist/features/schedules/context.js';
import { createTestClock } from '../../core/dist/index.js';
import { thisMachine } from '../../core/dist/platform/machine.js';
import { processProbe } from '../../core/dist/platform/process-probe.js';
import { claim } from '../../core/dist/queue/claim/claims.js';
import type { StoredEnding } from '../../core/dist/queue/outcome.js';
import { PriorityPicker } from '../../core/dist/queue/priority-picker.js';
import { settle } from '../../core/dist/queue/run/settle.js';
import { tick } from '../../core/dist/features/schedules/ticker.js';
import type { Sandbox } from '../../core/test/sandbox.ts';

const HEARTBEAT_MS = 45_000;

/** Gives a sandbox a past, by running the real engine in this process on a test clock. */
export interface History {
  call: Call;
  now: () => number;
  /** Runs the engine for `ms`, starting it if needed. Schedules fire, and their commands really run. */
  stayUp: (ms: number) => Promise<void>;
  /** Adds a run of a schedule's command, and ends it so without running it. No other job may be waiting. */
  endRun: (schedule: string, ending: StoredEnding) => Promise<void>;
  sleep: (ms: number) => void;
  /** These end the engine, cleanly or not, and advance the clock. Call one of them before launching the app. */
  stop: (ms?: number) => Promise<void>;
  crash: (ms?: number) => Promise<void>;
}

export function beginHistory({ home, env }: Sandbox, agoMs: number): History {
  const clock = createTestClock(Date.now() - agoMs);
  const log = new EngineLog(home, clock, env);
  let launches = 0;

  // oxlint-disable-next-line typescript/explicit-function-return-type
  function launch() {
    // This process keeps running, so the owner's record gets another start time. The app then sees that owner as dead.
    const self = JSON.stringify({ ...JSON.parse(processProbe.self()), start: `launch ${++launches}` });
    const processes = { ...processProbe, self: () => self };
    const runtime = compose<FolderOwner>(OWNER_FEATURES, {
      owner: { home, env, host: null, replaceCatalog: (swap) => swap() },
      catalog: openCatalog(home, { synchronous: 'normal' }),
      clock,
      processes,
      machine: thisMachine,
    });
    return { runtime, tasks: runtime.get(BuiltInTasks), api: createApi(runtime, log) };
  }

  let up: ReturnType<typeof launch> | undefined;
  async function end(ms: number, cleanly: boolean): Promise<void> {
    if (cleanly) await up?.runtime.close('wait');
    else up?.runtime.catalog.close();
    up?.tasks.close();
    up = undefined;
    clock.jump(ms);
  }

  return {
    now: clock.now,
    call: async (method, input) => unwrap<typeof method>(await (up ??= launch()).api(method, input)),
    async stayUp(ms) {
      const fresh = !up;
      const { runtime } = (up ??= launch());
      if (fresh) await runtime.recoverer.recover('start');
      for (const until = clock.now() + ms; ;) {
        const { fired, nextAt } = await tick(scheduleContext(runtime), runtime.stopping);
        if (fired > 0) await runtime.startDrain({}).report;
        if (clock.now() >= until) return;
        clock.jump(Math.min(clock.now() + HEARTBEAT_MS, nextAt ?? until, until) - clock.now());
      }
    },
    async endRun(name, ending) {
      const { runtime, api } = (up ??= launch());
      const { queue } = unwrap<'schedules.run'>(await api('schedules.run', { name }));
      const kinds = new Map([['command', { leaseMs: HEARTBEAT_MS, kept: false }]]);
      const request = {
        queue,
        limit: 1,
        ownerId: runtime.owners.register(),
        kinds,
        picker: new PriorityPicker('strict'),
      };
      runtime.catalog.transact(() => {
        for (const { runId } of claim(runtime.context, request, clock.now()))
          settle(runtime.context, runId, ending);
      });
    },
    sleep: (ms) => clock.jump(ms),
    stop: (ms = 0) => end(ms, true),
    crash: (ms = 0) => end(ms, false),
  };
}
