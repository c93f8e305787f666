#!/usr/bin/env -S node --
// Without the -- above, Node would read a job's --env-file as its own option.
// Every `lull` command loads this file, so modules that few commands need are imported lazily.
import { FALLBACK_NODE, hasFallbackNode, IS_CHECKOUT, LAUNCHER, ROOT, RUNTIME } from './launcher/checkout.js';
import { describeInstallation } from './launcher/installation.js';

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
const REQUIREMENT = `Lull needs Node ${major === 23 ? '23.6' : '22.14'} or later`;

// The packaged `lull` sets this variable. If inherited, it would make the app and any other Electron program run as Node.
delete process.env.ELECTRON_RUN_AS_NODE;

// better-sqlite3 is built for Node-API 10. An older Node crashes with a segmentation fault when it loads it.
if (major > 23 || (major === 23 && minor >= 6) || (major === 22 && minor >= 14)) await runHere();
else await runOnFallbackNode();

async function runHere() {
  process.getBuiltinModule('node:module').enableCompileCache(`${RUNTIME}/compile-cache`);
  let cli;
  try {
    cli = await import('../core/dist/bundle/main.js');
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && error.code === 'ERR_MODULE_NOT_FOUND')) throw error;
    return fail(`A part of Lull is missing: ${error.message}`, 'Install Lull again.');
  }
  await cli.main(process.argv.slice(2), describeInstallation());
}

async function runOnFallbackNode() {
  if (!hasFallbackNode()) {
    if (IS_CHECKOUT) return fail(`${REQUIREMENT}. This is ${process.version}.`);
    if (!(await fetchNode())) return;
  }
  const { replaceProcess } = await import('./launcher/replace-process.js');
  try {
    await replaceProcess(FALLBACK_NODE, ['--', LAUNCHER, ...process.argv.slice(2)]);
  } catch (error) {
    await fail(`Lull's own Node did not start: ${String(error)}`, `Delete ${RUNTIME} and try again.`);
  }
}

async function fetchNode() {
  const [{ SetupError }, { ensureFallbackNode }, { withSetupLock }] = await Promise.all([
    import('./launcher/messages.js'),
    import('./launcher/node-runtime.js'),
    import('./launcher/setup-lock.js'),
  ]);
  try {
    await withSetupLock(() => ensureFallbackNode(REQUIREMENT));
    return true;
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    await fail(error.message.includes(REQUIREMENT) ? error.message : `${REQUIREMENT}. ${error.message}`);
    return false;
  }
}

/**
 * @param {string} cause
 * @param {string} [fix] For an installed copy. In a checkout, set-up is the fix for everything.
 */
async function fail(cause, fix) {
  const { shellLine } = await import('./launcher/programs.js');
  const advice = IS_CHECKOUT ? `To set it up: ${shellLine(['npm', '--prefix', ROOT, 'run', 'setup'])}` : fix;
  console.error(advice ? `${cause}\n${advice}` : cause);
  process.exitCode = 3;
}
