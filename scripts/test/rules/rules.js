import { checkClocks } from './clocks.js';
import { checkCycles } from './cycles.js';
import { checkLayers } from './layers.js';
import { parseSource } from './source.js';
import { checkSchema, checkTableAccess } from './tables.js';
import { checkUserPaths } from './user-paths.js';

/** @import { SchemaRow } from './tables.js' */

/**
 * Returns a report of each violation. Test files are exempt, since a test of one layer may build the whole engine.
 *
 * @param {Record<string, string>} files The text of each file, by its path in the checkout.
 * @param {SchemaRow[]} schema
 */
export function checkRules(files, schema) {
  const sources = Object.entries(files)
    .filter(([file]) => !file.includes('.test.'))
    .map(([file, text]) => parseSource(file, text));
  return [
    ...sources.flatMap(checkLayers),
    ...checkCycles(sources),
    ...sources.flatMap(checkTableAccess),
    ...checkSchema(schema),
    ...sources.flatMap(checkClocks),
    ...sources.flatMap(checkUserPaths),
  ].map(({ where, cause, fix }) => `${where}\n  ${cause}\n  Fix: ${fix}`);
}
