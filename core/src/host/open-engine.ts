import { resolve } from 'node:path';
import { openCatalog, type CatalogOptions } from '../catalog/open.ts';
import { createEngine, type Engine } from '../engine/engine.ts';
import { System } from '../engine/system.ts';
import { thisMachine } from '../os/machine.ts';
import { processProbe } from '../os/process-probe.ts';
import { systemClock } from '../os/system-clock.ts';
import type { Clock } from '../timers/clock.ts';

export interface EngineOptions extends CatalogOptions {
  /** The folder of the catalog. It is created if need be, and made private to its user. */
  home: string;
  clock?: Clock;
  /** How often you call `schedules.tick()`, 15 s unless given. Three ticks of silence count as a sleep. */
  tickMs?: number;
  /** `weighted` serves high, normal and low 12:3:1. `strict` serves a lower one only when no higher one is ready. */
  priorities?: 'weighted' | 'strict';
}

/** Opens a catalog for this process's own tasks. Several processes can open the same one. */
export function openEngine({
  home,
  clock = systemClock,
  priorities,
  tickMs,
  ...options
}: EngineOptions): Engine {
  const catalog = openCatalog(resolve(home), options);
  return createEngine(
    new System({ catalog, clock, processes: processProbe, machine: thisMachine, tickMs, priorities }),
  );
}
