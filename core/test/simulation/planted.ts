import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PLANTED_ORDER_FAULTS } from './order/planted.ts';
import { PLANTED_EDIT_FAULTS } from './planted-edits.ts';
import { PLANTED_RECEIPT_FAULTS } from './planted-receipts.ts';
import { CORE, runSeeds } from './pool.ts';
import { PLANTED_RATE_FAULTS } from './rates/planted.ts';
import { PLANTED_REHEARSAL_FAULTS } from './rehearsal/planted.ts';
import type { Check, SeedResult } from './common/trace.ts';

export interface PlantedFault {
  fault: string;
  /** The check that must catch it. */
  breaks: Check;
  /** Under `core/src`. */
  file: string;
  right: string;
  wrong: string;
}

export const PLANTED_FAULTS: PlantedFault[] = [
  {
    fault: 'A job whose run was lost in a crash is stored as succeeded',
    breaks: 'no job is lost',
    file: 'queue/settlement.ts',
    right: `state: 'pending', outcome: 'lost'`,
    wrong: `state: 'succeeded', outcome: 'lost'`,
  },
  {
    fault: 'Recovery takes a run from a live owner once its lease has run out',
    breaks: 'no job runs twice at once',
    file: 'queue/recovery/open-runs.ts',
    right: `case 'alive':`,
    wrong: `case 'alive': if (now >= leaseExpiresAt) return 'Its lease ran out';`,
  },
  {
    fault: 'Misses are not withdrawn when the clock is set back',
    breaks: 'the ledger balances',
    file: 'features/schedules/accounting.ts',
    right: 'withdrawMisses(context, row.id, now);',
    wrong: '',
  },
  {
    fault: 'A timer counts as due a second before its time',
    breaks: 'an arming fires once, and never early',
    file: 'features/workflows/due-timers.ts',
    right: 'row.dueAt <= now',
    wrong: 'row.dueAt <= now + 1000',
  },
  {
    fault: 'A sweep counts as due only the timers that it fired',
    breaks: 'sweep counts add up',
    file: 'features/workflows/sweep.ts',
    right: `item.fate !== 'rearmed'`,
    wrong: `item.fate === 'fired'`,
  },
  {
    fault: "A batch's waiting files keep their old command and queue after an edit",
    breaks: 'a change reaches the work that waits',
    file: 'features/batches/start-batch.ts',
    right: 'altersJobs ? updateWaitingJobs(context, row) : 0',
    wrong: '0',
  },
  {
    fault: 'Saving a job again while its drive is away loses the guard on the mount point',
    breaks: 'a need holds at the start',
    file: 'tasks/mount-points.ts',
    right: 'if (listMountPoints(catalog).includes(path)) return true;',
    wrong: '',
  },
  {
    fault: 'A claim goes by the hours as they were at the last poll',
    breaks: 'work that is held does not start',
    file: 'features/idle/idle-monitor.ts',
    right: 'return closed ?? this.#holds',
    wrong: 'return this.#holds',
  },
  {
    fault: 'A run that is paused for its hours and for a need continues when one of them ends',
    breaks: 'a run gives way, and goes on',
    file: 'queue/run/pausing.ts',
    right: `if (!run.paused || cause === 'user') run.registration.keptRuns?.setPaused(runId, run.paused);`,
    wrong: 'run.registration.keptRuns?.setPaused(runId, false);',
  },
  {
    fault: 'A batch whose files were done with an earlier command is green',
    breaks: 'green means done',
    file: 'features/batches/tally.ts',
    right: 'row.earlier > 0',
    wrong: 'false',
  },
  {
    fault: "A backfill that succeeds hides today's failure",
    breaks: 'a failure stays in sight',
    file: 'features/schedules/results.ts',
    right: '(excluded.due_at, excluded.job_id) >= (due_at, job_id)',
    wrong: `((excluded.due_at, excluded.job_id) >= (due_at, job_id) OR excluded.state = 'succeeded')`,
  },
  {
    fault: 'A clock that is weeks ahead prunes the jobs of a minute ago',
    breaks: 'a wrong clock prunes and mutes nothing',
    file: 'features/upkeep/pruning.ts',
    right: 'maxAgeMs + measureDoubt(context, maxAgeMs)',
    wrong: 'maxAgeMs',
  },
  {
    fault: 'A skipped run counts as a success for timings',
    breaks: 'the ledger balances',
    file: 'features/schedules/endings.ts',
    right: `result === 'ok' || result === 'warning'`,
    wrong: `result !== 'failed' && result !== 'cancelled'`,
  },
  {
    fault: 'A source that flaps fires each time',
    breaks: 'the ledger balances',
    file: 'features/schedule-events/event-watcher.ts',
    right: '(seen !== null && !isSettled)',
    wrong: 'false',
  },
  {
    fault: 'An event fires within the least gap after a success',
    breaks: 'schedules keep their policies',
    file: 'features/schedules/accounting.ts',
    right: 'now < gapEndOf(row, now)',
    wrong: 'events.size === 0 && now < gapEndOf(row, now)',
  },
  {
    fault: 'A job that is paused by hand starts once it is moved to the front',
    breaks: 'a paused job does not start',
    file: 'queue/store/gates.ts',
    right: 'if (gate.paused) return',
    wrong: 'if (gate.paused && !gate.front) return',
  },
  {
    fault: 'A job that is started by hand does not wait for its needs',
    breaks: 'a need holds at the start',
    file: 'queue/claim/jobs-ahead.ts',
    right: `if (verdict === 'open')`,
    wrong: `if (verdict === 'open' || (isForced && !isLocked && verdict !== 'closed'))`,
  },
  {
    fault: 'A job at the front does not wait for a slot',
    breaks: 'only forced runs exceed the slots',
    file: 'queue/runtime/job-turns.ts',
    right: '{ front: newestPlace(context) }',
    wrong: '{ front: newestPlace(context), forced: true }',
  },
  {
    fault: 'A job that is claimed takes only the first of its locks',
    breaks: 'no lock is held twice',
    file: 'queue/store/locks.ts',
    right: 'for (const lock of locksOf(gate)) {',
    wrong: 'for (const lock of locksOf(gate).slice(0, 1)) {',
  },
  {
    fault: 'A run that was lost in a crash keeps its locks',
    breaks: 'no lock is held for ever',
    file: 'queue/run/settle.ts',
    right: 'freeLocks(context, gate, runId);',
    wrong: `if (ending.type !== 'lost') freeLocks(context, gate, runId);`,
  },
  {
    fault: 'An owed hook that was lost with the machine is not run again',
    breaks: 'an owed hook is never lost',
    file: 'tasks/hooks/hook-lines.ts',
    right: `(ending.type !== 'lost' && ending.type !== 'snooze')`,
    wrong: `(call.name === 'finally' ? ending.type !== 'lost' : true)`,
  },
  {
    fault: 'An engine starts a hook again that an earlier engine had started',
    breaks: 'an owed hook runs once',
    file: 'tasks/hooks/hook-lines.ts',
    right: 'const wasTaken = this.#keepers.isTaken(awaited.runId);',
    wrong: 'const wasTaken = false;',
  },
  {
    fault: 'A recovery closes a lost run without its finally hook',
    breaks: 'before and finally bracket each run',
    file: 'tasks/hooks/run-hooks.ts',
    right: 'job.finally === undefined ? null : found',
    wrong: 'null',
  },
  {
    fault: 'A batch halts one failure late',
    breaks: 'work that is held does not start',
    file: 'contract/batches/halt.ts',
    right: 'return failed >= limit;',
    wrong: 'return failed > limit;',
  },
  ...PLANTED_RATE_FAULTS,
  ...PLANTED_EDIT_FAULTS,
  ...PLANTED_ORDER_FAULTS,
  ...PLANTED_RECEIPT_FAULTS,
  ...PLANTED_REHEARSAL_FAULTS,
];

/** Returns the text of the file with the fault patched in. */
export function patched({ file, right, wrong }: PlantedFault): string {
  const parts = readFileSync(join(CORE, 'src', file), 'utf8').split(right);
  if (parts.length === 2) return parts.join(wrong);
  throw new Error(
    `A fault cannot be planted: ${file} has "${right}" ${parts.length - 1} times, not once. Update planted.ts.`,
  );
}

/** Runs seeds on a copy of the code that has the fault, and returns the first that fails its check, or else any check. */
export async function findFailingSeed(plant: PlantedFault, seeds: number[]): Promise<SeedResult | undefined> {
  const text = patched(plant);
  const core = mkdtempSync(join(tmpdir(), 'lull-planted-'));
  try {
    for (const part of ['src', 'test', 'package.json'])
      cpSync(join(CORE, part), join(core, part), { recursive: true });
    symlinkSync(join(CORE, '../node_modules'), join(core, 'node_modules'), 'junction');
    writeFileSync(join(core, 'src', plant.file), text);
    const isCaught = ({ failure }: SeedResult): boolean => failure?.check === plant.breaks;
    const results = await runSeeds(seeds, { core, onResult: (result) => !isCaught(result) });
    return results.find(isCaught) ?? results.find(({ failure }) => failure);
  } finally {
    rmSync(core, { recursive: true });
  }
}
