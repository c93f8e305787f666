import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { RUNTIME } from '../../launcher/checkout.js';
import { SetupError } from '../../launcher/messages.js';
import { DESKTOPS } from './desktops.js';

const USAGE =
  'Usage: npm run platforms -- wayland [--short] [--desktop NAME]… [--host NAME]… [--runs N] [--cache FOLDER]';

/** `attached` is the app with a window, as a client of the service. */
const HOSTS = ['window', 'hidden', 'service', 'attached'];
const SHORT_SET = ['mutter service', 'sway hidden', 'newer-sway window', 'x11 service'];
const REPEATED = ['mutter window', 'sway window'];

/** @typedef {{ desktop: string, host: string, runs: number }} Case `runs` are repeats of working and leaving. */

/** @param {string[]} args */
function readFlags(args) {
  try {
    const text = /** @type {const} */ ({ type: 'string' });
    const list = /** @type {const} */ ({ type: 'string', multiple: true });
    const options = {
      short: /** @type {const} */ ({ type: 'boolean' }),
      desktop: list,
      host: list,
      runs: text,
      cache: text,
    };
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw new SetupError(`${error instanceof Error ? error.message : String(error)}\n${USAGE}`);
  }
}

/**
 * @param {string} flag
 * @param {string[] | undefined} chosen
 * @param {string[]} all
 */
function choose(flag, chosen, all) {
  const unknown = chosen?.find((name) => !all.includes(name));
  if (unknown !== undefined) throw new SetupError(`${flag} takes ${all.join(', ')}, and not "${unknown}".`);
  return chosen ?? all;
}

/** @param {string[]} args */
export function parseOptions(args) {
  const flags = readFlags(args);
  const { short = false, runs = short ? '0' : '20', cache = join(RUNTIME, 'wayland') } = flags;
  if (!/^\d+$/.test(runs)) throw new SetupError(`--runs must be a whole number.\n${USAGE}`);
  const hosts = choose('--host', flags.host, HOSTS);
  /** @type {Case[]} */
  const cases = choose('--desktop', flags.desktop, Object.keys(DESKTOPS))
    .flatMap((desktop) => hosts.map((host) => ({ desktop, host, name: `${desktop} ${host}` })))
    .filter(({ name }) => !short || SHORT_SET.includes(name))
    .map(({ desktop, host, name }) => ({
      desktop,
      host,
      runs: flags.runs || REPEATED.includes(name) ? Number(runs) : 0,
    }));
  if (cases.length === 0) throw new SetupError(`The short set has only: ${SHORT_SET.join(', ')}.`);
  // npm runs a script in the checkout, and not where it was typed.
  return { cases, cache: resolve(process.env.INIT_CWD ?? '', cache) };
}
