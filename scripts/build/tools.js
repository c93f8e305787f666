import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ROOT } from '../launcher/checkout.js';

/** @import { Command } from '../launcher/programs.js' */

const PACKAGES = {
  'electron-builder': 'electron-builder',
  'electron-vite': 'electron-vite',
  knip: 'knip',
  oxlint: 'oxlint',
  playwright: '@playwright/test',
  prettier: 'prettier',
  tsc: 'typescript',
  vitest: 'vitest',
};

/**
 * The command that runs a development tool under `node`. It names the tool's script, because the entries
 * of node_modules/.bin need a shell on Windows.
 *
 * @param {string} node
 * @param {keyof typeof PACKAGES} name
 * @param {string[]} args
 * @returns {Command}
 */
export function tool(node, name, ...args) {
  const folder = join(ROOT, 'node_modules', PACKAGES[name]);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return [node, join(folder, typeof bin === 'string' ? bin : bin[name]), ...args];
}

/**
 * The command that runs a script which is, or imports, TypeScript. Node 22 reads TypeScript only with a flag.
 *
 * @param {string} node
 * @param {string} script Relative to the checkout.
 * @param {string[]} args
 * @returns {Command}
 */
export function typescriptCommand(node, script, ...args) {
  return [
    node,
    '--experimental-strip-types',
    '--disable-warning=ExperimentalWarning',
    join(ROOT, script),
    ...args,
  ];
}

/**
 * Puts `node` first on PATH, because tools start other tools as plain `node` and must get the same version.
 *
 * @param {string} node
 * @returns {NodeJS.ProcessEnv}
 */
export function toolEnvironment(node) {
  const path = [dirname(node), join(ROOT, 'node_modules', '.bin'), process.env.PATH].join(delimiter);
  return { ...process.env, PATH: path };
}
