import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { openCatalog } from '../src/catalog/open.ts';
import { CATALOG_FEATURES } from '../src/engine/catalog-features.ts';
import { compose } from '../src/engine/compose.ts';
import { createEngine, type Engine } from '../src/engine/engine.ts';
import { FeatureRuntime } from '../src/features/feature.ts';
import { createTestClock, defineTask, type TestClock } from '../src/index.ts';
import type { Liveness } from '../src/platform/process-probe.ts';
import { claim, type Claim } from '../src/queue/claim/claims.ts';
import { PriorityPicker, type PriorityOrder } from '../src/queue/priority-picker.ts';
import { createEmptyCatalog } from './empty-catalog.ts';
import { Sandbox } from './sandbox.ts';

export const START = Date.parse('2027-03-02T09:00:00Z');

export const note = defineTask({
  kind: 'note',
  payload: z.string(),
  carry: z.number(),
  name: (text) => text,
});

export function createSandbox(): Sandbox {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.remove());
  return sandbox;
}

/** One process's view of a catalog. */
export interface Member {
  runtime: FeatureRuntime;
  engine: Engine;
  /** Claims a job that no handler is working on. */
  claim: (leaseMs?: number, kind?: string) => Claim;
  /** Sets the liveness that other members see for this one. */
  setLiveness: (liveness: Liveness) => void;
}

export interface World extends Member {
  clock: TestClock;
  sandbox: Sandbox;
  /** The fake system's time zone and boot time. Change them to simulate a zone change or a reboot. */
  machine: { zone: string; bootAt: number };
  /** Opens the same catalog as another process would. */
  join: () => Member;
}

/** A real catalog under a test clock, with one slot in the default queue. */
export function createWorld(priorities?: PriorityOrder): World {
  const sandbox = createSandbox();
  createEmptyCatalog(sandbox.home);
  const clock = createTestClock(START);
  const liveness: Liveness[] = [];
  const machine = { zone: 'UTC', bootAt: 0 };

  function join(): Member {
    const index = liveness.push('alive') - 1;
    const processes = {
      self: () => String(index),
      check: (other: string) => liveness[Number(other)] ?? 'dead',
    };
    const catalog = openCatalog(sandbox.home, { synchronous: 'normal' });
    onTestFinished(() => catalog.close());
    const runtime = compose(CATALOG_FEATURES, {
      owner: null,
      catalog,
      clock,
      processes,
      priorities,
      machine: {
        zone: () => machine.zone,
        boot: () => ({ id: String(machine.bootAt), at: machine.bootAt }),
        isCurrentBoot: (id) => id === String(machine.bootAt),
      },
    });
    return {
      runtime,
      engine: createEngine(runtime),
      setLiveness: (state) => void (liveness[index] = state),
      claim(leaseMs = 60_000, kind = 'note') {
        const kinds = new Map([[kind, { leaseMs, kept: false }]]);
        const request = {
          queue: 'default',
          limit: 1,
          ownerId: runtime.owners.register(),
          kinds,
          picker: new PriorityPicker('strict'),
        };
        const [claimed] = catalog.transact(() => claim(runtime.context, request, clock.now()));
        if (!claimed) throw new Error('No job is ready.');
        return claimed;
      },
    };
  }

  const first = join();
  first.engine.setQueue('default', { concurrency: 1 });
  return { ...first, clock, sandbox, join, machine };
}

/** Makes every further write fail with SQLITE_FULL, as a full disk does. Returns a function that undoes that. */
export function fillDisk({ catalog: { db } }: FeatureRuntime): () => void {
  db.exec('CREATE TABLE IF NOT EXISTS ballast (bytes BLOB)');
  db.pragma(`max_page_count = ${Number(db.pragma('page_count', { simple: true }))}`);
  for (const table of ['jobs', 'runs']) {
    for (const change of ['INSERT', 'UPDATE']) {
      db.exec(`CREATE TEMP TRIGGER full_${table}_${change} BEFORE ${change} ON ${table}
               BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END`);
    }
  }
  return () => {
    db.pragma('max_page_count = 1000000');
    for (const name of db
      .prepare(`SELECT name FROM temp.sqlite_schema WHERE name LIKE 'full%'`)
      .pluck()
      .all())
      db.exec(`DROP TRIGGER ${String(name)}`);
  };
}
