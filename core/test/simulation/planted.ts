import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CORE, runSeeds } from './pool.ts';
import type { Check, SeedResult } from './trace.ts';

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
];

/** Returns the text of the file with the fault patched in. */
export function patched({ file, right, wrong }: PlantedFault): string {
  const parts = readFileSync(join(CORE, 'src', file), 'utf8').split(right);
  if (parts.length === 2) return parts.join(wrong);
  throw new Error(
    `A fault cannot be planted: ${file} has "${right}" ${parts.length - 1} times, not once. Update planted.ts.`,
  );
}

/** Runs seeds on a copy of the code that has the fault, and returns the first that fails. */
export async function findFailingSeed(plant: PlantedFault, seeds: number[]): Promise<SeedResult | undefined> {
  const text = patched(plant);
  const core = mkdtempSync(join(tmpdir(), 'lull-planted-'));
  try {
    for (const part of ['src', 'test', 'package.json'])
      cpSync(join(CORE, part), join(core, part), { recursive: true });
    symlinkSync(join(CORE, '../node_modules'), join(core, 'node_modules'), 'junction');
    writeFileSync(join(core, 'src', plant.file), text);
    const results = await runSeeds(seeds, { core, onResult: ({ failure }) => !failure });
    return results.find(({ failure }) => failure);
  } finally {
    rmSync(core, { recursive: true });
  }
}
