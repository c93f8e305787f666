import { delimiter } from 'node:path';

const SET_BY_NPM = /^(npm_.*|INIT_CWD|NODE|COLOR)$/;

/**
 * The environment as it was before `npm run` added to it. Jobs inherit it, and with npm's additions a job
 * would find Lull's tools ahead of the user's, and its own `npm` would take Lull's settings.
 *
 * @param {NodeJS.ProcessEnv} env
 * @returns {NodeJS.ProcessEnv}
 */
export function userEnvironment(env) {
  if (env.npm_lifecycle_event === undefined) return { ...env };
  /** @type {NodeJS.ProcessEnv} */
  const restored = {};
  for (const [name, value = ''] of Object.entries(env)) {
    // npm sets EDITOR to vi for a user who has none.
    if (SET_BY_NPM.test(name) || (name === 'EDITOR' && value === 'vi')) continue;
    restored[name] = name.toUpperCase() === 'PATH' ? withoutNpmEntries(value) : value;
  }
  if (env.INIT_CWD && env.PWD) restored.PWD = env.INIT_CWD;
  return restored;
}

/**
 * npm puts node_modules/.bin of each parent folder in front, and then its node-gyp-bin. A .bin after that
 * is the user's own.
 *
 * @param {string} path
 */
function withoutNpmEntries(path) {
  const entries = path.split(delimiter);
  const last = entries.findLastIndex((entry) => entry.endsWith('node-gyp-bin'));
  return entries
    .filter((entry, index) => index > last || !/(node_modules[\\/]\.bin|node-gyp-bin)$/.test(entry))
    .join(delimiter);
}

/**
 * Terminals inside Electron editors can set ELECTRON_RUN_AS_NODE, and with it no window opens.
 *
 * @param {NodeJS.ProcessEnv} env
 * @returns {NodeJS.ProcessEnv}
 */
export function electronEnvironment(env) {
  return { ...env, ELECTRON_RUN_AS_NODE: undefined };
}

/**
 * @param {NodeJS.Platform} platform
 * @param {NodeJS.ProcessEnv} env
 */
export function hasDisplay(platform, env) {
  return platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}
