import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ROOT, RUNTIME } from '../launcher/checkout.js';
import { announce, SetupError } from '../launcher/messages.js';
import { run } from '../launcher/programs.js';
import { filesUnder, fingerprint, unlessStamped } from '../launcher/stamps.js';
import { tool, toolEnvironment } from './tools.js';

const SHARED_INPUTS = ['package.json', 'package-lock.json', 'tsconfig.json', 'core/package.json'];
const CORE_STEPS = [
  'scripts/build/library-types.js',
  'scripts/build/bundle-cli.js',
  'scripts/build/bundle-keeper.js',
  'scripts/build/old-keeper-path.js',
];
const CORE_INPUTS = [...SHARED_INPUTS, 'core/src', 'core/tsconfig.json', ...CORE_STEPS];
const APP_INPUTS = [
  ...CORE_INPUTS,
  'electron',
  'renderer',
  'resources',
  'docs/examples',
  'electron.vite.config.ts',
];

/** @param {string} node */
export function buildCore(node) {
  unlessBuilt('core', CORE_INPUTS, 'core/dist', () => {
    const staging = join(RUNTIME, 'core-dist');
    rmSync(staging, { recursive: true, force: true });
    const tsc = tool(node, 'tsc', '-p', 'core', '--outDir', staging, '--incremental', 'false');
    if (!run(tsc, { env: toolEnvironment(node) })) throw buildFailed('core');
    for (const step of CORE_STEPS) if (!run([node, join(ROOT, step), staging])) throw buildFailed('core');
    publish(staging, join(ROOT, 'core/dist'));
  });
}

/** @param {string} node */
export function buildApp(node) {
  unlessBuilt('app', APP_INPUTS, 'out', () => {
    const vite = tool(node, 'electron-vite', 'build', '--logLevel', 'warn');
    if (!run(vite, { env: toolEnvironment(node) })) throw buildFailed('app');
  });
}

/**
 * Moves the files of `staging` into `dist`, and removes every other file there. A running engine starts keepers
 * from core/dist, so a file that is in both builds must never be missing or half-written.
 *
 * @param {string} staging
 * @param {string} dist
 */
export function publish(staging, dist) {
  const stale = new Set(filesUnder(dist));
  for (const file of filesUnder(staging)) {
    const target = join(dist, relative(staging, file));
    stale.delete(target);
    if (existsSync(target) && readFileSync(target).equals(readFileSync(file))) continue;
    mkdirSync(dirname(target), { recursive: true });
    renameSync(file, target);
  }
  for (const file of stale) rmSync(file);
  rmSync(staging, { recursive: true, force: true });
}

/**
 * @param {string} name
 * @param {string[]} inputs
 * @param {string} output
 * @param {() => void} build
 */
function unlessBuilt(name, inputs, output, build) {
  // Taken before the build, so that an edit made during it is built next time.
  const files = inputs.flatMap((path) => filesUnder(join(ROOT, path)));
  const sources = fingerprint(files.filter((file) => !/\.test\.\w+$/.test(file)));
  const state = () => `${sources} ${fingerprint([join(ROOT, output)])}`;
  unlessStamped(join(RUNTIME, 'stamps', name), state, () => {
    announce(`Building the ${name}`);
    build();
  });
}

/** @param {string} name */
function buildFailed(name) {
  return new SetupError(`The ${name} did not build. Fix the errors above and run this again.`);
}
