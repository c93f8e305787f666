import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { RUNTIME } from '../../launcher/checkout.js';
import { SetupError } from '../../launcher/messages.js';

const USAGE =
  'Usage: npm run platforms -- wine [--short] [--only PATTERN] [--kills N] [--checkout FOLDER] [--cache FOLDER]';

/** @param {string[]} args */
function readFlags(args) {
  try {
    const text = /** @type {const} */ ({ type: 'string' });
    const flag = /** @type {const} */ ({ type: 'boolean' });
    const options = { short: flag, only: text, kills: text, checkout: text, cache: text };
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw new SetupError(`${error instanceof Error ? error.message : String(error)}\n${USAGE}`);
  }
}

/** @param {string[]} args */
export function parseOptions(args) {
  const { short = false, only, kills, checkout, cache = join(RUNTIME, 'wine') } = readFlags(args);
  if (kills !== undefined && !/^\d+$/.test(kills))
    throw new SetupError(`--kills must be a whole number.\n${USAGE}`);
  // npm runs a script in the checkout, and not where it was typed.
  const typedIn = process.env.INIT_CWD ?? '';
  return {
    short,
    only,
    kills: Number(kills ?? (only !== undefined ? 0 : short ? 4 : 40)),
    checkout: checkout && resolve(typedIn, checkout),
    cache: resolve(typedIn, cache),
  };
}
