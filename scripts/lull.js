#!/usr/bin/env -S node --
// Without the -- above, Node itself acts on a job's --env-file.
// Every `lull` command pays for this file, so it has no static imports.

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major > 22 || (major === 22 && minor >= 12)) await runHere();
else await runOnFallbackNode();

async function runHere() {
  process
    .getBuiltinModule('node:module')
    .enableCompileCache(`${import.meta.dirname}/../.runtime/compile-cache`);
  let cli;
  try {
    cli = await import('@lull/core/internal/cli');
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && error.code === 'ERR_MODULE_NOT_FOUND')) throw error;
    return askForSetup(`Lull is not set up: ${error.message}`);
  }
  await cli.main(process.argv.slice(2), {
    command: [process.execPath, '--', import.meta.filename],
    consoleFolder: `${import.meta.dirname}/../out/renderer`,
    app: null,
  });
}

async function runOnFallbackNode() {
  const [{ FALLBACK_NODE, hasFallbackNode, LAUNCHER }, { handOver }] = await Promise.all([
    import('./checkout.js'),
    import('./hand-over.js'),
  ]);
  if (!hasFallbackNode()) {
    return askForSetup(`Lull is not set up: it needs Node 22.12 or later, and this is ${process.version}.`);
  }
  try {
    await handOver(FALLBACK_NODE, ['--', LAUNCHER, ...process.argv.slice(2)]);
  } catch (error) {
    await askForSetup(`Lull's own Node did not start: ${String(error)}`);
  }
}

/** @param {string} cause */
async function askForSetup(cause) {
  const [{ ROOT }, { shellLine }] = await Promise.all([import('./checkout.js'), import('./programs.js')]);
  console.error(`${cause}\nTo set it up: ${shellLine(['npm', '--prefix', ROOT, 'run', 'setup'])}`);
  process.exitCode = 3;
}
