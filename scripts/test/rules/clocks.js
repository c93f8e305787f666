import { layerOf } from './layers.js';

/** @import { Source, Violation } from './source.js' */

/** These take time from an injected clock, so that a test or a seed of the simulation can be replayed. */
const DOMAIN = ['contract', 'timers', 'catalog', 'queue', 'readers', 'tasks', 'keeper', 'features', 'engine'];
/** The keeper's process and the library start here, so these choose the clock that the rest is given. */
const ENTRY_POINTS = ['core/src/keeper/main.ts', 'core/src/engine/open-engine.ts'];

const GLOBAL_CALL =
  /^(globalThis\.)?(Date\.now|new Date|performance\.now|Math\.random)$|(^|\.)set(Timeout|Interval)$/;

/**
 * @param {Source} source
 * @returns {Violation[]}
 */
export function checkClocks({ file, calls, imports }) {
  const layer = layerOf(file);
  if (layer?.root !== 'core/src' || !DOMAIN.includes(layer.folder ?? '') || ENTRY_POINTS.includes(file))
    return [];
  const uses = [
    ...calls
      .filter(({ name }) => GLOBAL_CALL.test(name))
      .map(({ line, name }) => ({ line, use: `calls ${name}()` })),
    ...imports
      .filter(({ specifier }) => specifier.includes('system-clock'))
      .map(({ line }) => ({ line, use: 'imports the system clock' })),
  ];
  return uses.map(({ line, use }) => ({
    where: `${file}:${line}`,
    cause: `It ${use}, which a test cannot control.`,
    fix: 'Use the injected Clock, or take the time or the random number as an argument.',
  }));
}
