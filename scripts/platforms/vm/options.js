import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { RUNTIME } from '../../launcher/checkout.js';
import { SetupError } from '../../launcher/messages.js';

const USAGE = 'Usage: npm run platforms -- vm [--cuts N] [--checkout FOLDER] [--cache FOLDER]';

/** @typedef {ReturnType<typeof parseOptions>} Options */

/** @param {string[]} args */
function readFlags(args) {
  try {
    const text = /** @type {const} */ ({ type: 'string' });
    return parseArgs({ args, options: { cuts: text, checkout: text, cache: text } }).values;
  } catch (error) {
    throw new SetupError(`${error instanceof Error ? error.message : String(error)}\n${USAGE}`);
  }
}

/** @param {string[]} args */
export function parseOptions(args) {
  const { cuts = '20', checkout, cache = join(RUNTIME, 'vm') } = readFlags(args);
  if (!/^[1-9]\d*$/.test(cuts)) throw new SetupError(`--cuts must be a whole number above 0.\n${USAGE}`);
  // npm runs a script in the checkout, and not where it was typed.
  const typedIn = process.env.INIT_CWD ?? '';
  return {
    cuts: Number(cuts),
    checkout: checkout && resolve(typedIn, checkout),
    cache: resolve(typedIn, cache),
  };
}
