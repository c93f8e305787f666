import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { RUNTIME } from '../../launcher/checkout.js';
import { SetupError } from '../../launcher/messages.js';

const USAGE =
  'Usage: npm run platforms -- vm [--only TEST,…] [--cuts N] [--checkout FOLDER] [--cache FOLDER]';

/** @typedef {ReturnType<typeof parseOptions>} Options */

/** @param {string[]} args */
function readFlags(args) {
  try {
    const text = /** @type {const} */ ({ type: 'string' });
    return parseArgs({ args, options: { only: text, cuts: text, checkout: text, cache: text } }).values;
  } catch (error) {
    throw new SetupError(`${error instanceof Error ? error.message : String(error)}\n${USAGE}`);
  }
}

/**
 * @param {string[]} args
 * @param {string[]} tests The names of all of them.
 */
export function parseOptions(args, tests) {
  const { only, cuts = '20', checkout, cache = join(RUNTIME, 'vm') } = readFlags(args);
  if (!/^[1-9]\d*$/.test(cuts)) throw new SetupError(`--cuts must be a whole number above 0.\n${USAGE}`);
  const chosen = only?.split(',') ?? tests;
  const unknown = chosen.find((name) => !tests.includes(name));
  if (unknown !== undefined)
    throw new SetupError(`There is no test "${unknown}". Choose from ${tests.join(', ')}.\n${USAGE}`);
  // npm runs a script in the checkout, and not where it was typed.
  const typedIn = process.env.INIT_CWD ?? '';
  return {
    tests: chosen,
    cuts: Number(cuts),
    checkout: checkout && resolve(typedIn, checkout),
    cache: resolve(typedIn, cache),
  };
}
