import { buildApp, buildCore } from '../build/build.js';
import { ensureDependencies } from './dependencies.js';
import { ensureElectron } from './electron-runtime.js';
import { ensureNode } from '../launcher/node-runtime.js';
import { withSetupLock } from '../launcher/setup-lock.js';
import { ensureSystemPackages } from './system-packages.js';

/** Installs what every script needs, and returns the Node to run tools with. */
export function prepareTools() {
  return withSetupLock(() => {
    const node = ensureNode();
    ensureDependencies(node);
    return node;
  });
}

/** @param {string} node */
export function prepareBuild(node) {
  return withSetupLock(() => {
    buildCore(node);
    buildApp(node);
  });
}

/**
 * @param {string} node
 * @param {'app' | 'tests'} purpose
 */
export function prepareElectron(node, purpose) {
  return withSetupLock(() => {
    const electron = ensureElectron(node);
    ensureSystemPackages(electron.executable, purpose);
    return electron;
  });
}
