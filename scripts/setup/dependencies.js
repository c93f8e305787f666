import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launcher/checkout.js';
import { announce, SetupError } from '../launcher/messages.js';
import { run } from '../launcher/programs.js';
import { digest, unlessStamped } from '../launcher/stamps.js';
import { toolEnvironment } from '../build/tools.js';

/** @import { Command } from '../launcher/programs.js' */

// Inside node_modules, so that deleting the folder deletes the stamp.
const STAMP = join(ROOT, 'node_modules', '.lull-stamp');

/** @param {string} node */
export function ensureDependencies(node) {
  const state = `${process.platform} ${process.arch} ${digest(readFileSync(join(ROOT, 'package-lock.json')))}`;
  unlessStamped(
    STAMP,
    () => state,
    () => install(node),
  );
}

/**
 * @param {string} node
 * @returns {Command}
 */
export function npmCommand(node) {
  const caller = process.env.npm_execpath;
  return caller?.endsWith('npm-cli.js') ? [node, caller] : ['npm'];
}

/** @param {string} node */
function install(node) {
  announce('Installing dependencies (npm ci)');
  // NODE_ENV=production or an `omit` setting would leave out the tools or their native parts.
  const flags = ['--include=dev', '--include=optional', '--no-audit', '--no-fund'];
  // The `npm pack` or `npm install` that asks for a build passes its own flags down in the environment.
  flags.push('--prefix', ROOT, '--global=false', '--location=project', '--dry-run=false');
  // npm ci would run node-gyp for better-sqlite3, which ships prebuilt. That needs Python, make and a download.
  if (!run([...npmCommand(node), 'ci', '--ignore-scripts', ...flags], { env: toolEnvironment(node) })) {
    throw new SetupError('npm ci failed. Fix the cause shown above and run this again.');
  }
}
