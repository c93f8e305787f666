import { resolve } from 'node:path';
import { openCatalog, type CatalogOptions } from '../catalog/open.ts';
import { LullError } from '../contract/index.ts';
import { thisMachine } from '../platform/machine.ts';
import { processProbe } from '../platform/process-probe.ts';
import { systemClock } from '../platform/system-clock.ts';
import type { Clock } from '../timers/clock.ts';
import { CATALOG_FEATURES } from './catalog-features.ts';
import { compose } from './compose.ts';
import { createEngine, type Engine } from './engine.ts';

export interface EngineOptions extends CatalogOptions {
  /** The folder of the catalog. It is created if needed, and made private to its user. */
  home: string;
  clock?: Clock;
  /** How often you call `schedules.tick()`: 15 s by default. A gap of three ticks counts as a sleep. */
  tickMs?: number;
  /** `weighted` serves high, normal and low 12:3:1. `strict` serves a lower one only when no higher one is ready. */
  priorities?: 'weighted' | 'strict';
}

/** better-sqlite3 is built for Node-API 10. An older Node crashes with a segmentation fault when it loads it. */
function requireNodeApi(): void {
  if (Number(process.versions.napi) >= 10) return;
  const message = `Lull needs Node 22.14, or 23.6 or later. This is ${process.version}.`;
  throw new LullError('unavailable', message, 'Run it with a newer Node.');
}

function folderOf(home: unknown): string {
  if (home === ':memory:')
    throw new LullError('invalid', 'A catalog cannot be in memory.', 'Give a temporary folder as home.');
  if (typeof home === 'string' && home !== '') return resolve(home);
  const hint = "Give a path, as in: openEngine({ home: './jobs' })";
  throw new LullError('invalid', 'The engine has no folder for its catalog.', hint);
}

/** Opens a catalog for this process's own tasks. Several processes can open the same one. */
export function openEngine(options: EngineOptions): Engine {
  requireNodeApi();
  const { home, clock = systemClock, priorities, tickMs, ...rest } = { ...options };
  const catalog = openCatalog(folderOf(home), rest);
  return createEngine(
    compose(CATALOG_FEATURES, {
      catalog,
      clock,
      owner: null,
      processes: processProbe,
      machine: thisMachine,
      tickMs,
      priorities,
    }),
  );
}
