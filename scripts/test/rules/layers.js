/** @import { Import, Source, Violation } from './source.js' */

/**
 * Bottom up. A folder may import those in its own row and in the rows before it. Among the folders of one row,
 * and among features, only cycles are forbidden.
 */
const LAYERS = {
  'core/src': [
    ['contract'],
    ['timers'],
    ['platform'],
    ['catalog'],
    ['queue'],
    ['readers'],
    ['tasks'],
    ['keeper'],
    ['features'],
    ['engine'],
    ['client'],
    ['host'],
    ['web'],
    ['cli'],
  ],
  'renderer/src': [['ui', 'data'], ['navigation', 'editor'], ['job-form'], ['features'], ['app']],
  electron: [],
};

/** The console runs the contract in a browser, where no other package of the core's would load. */
const CONTRACT_PACKAGES = ['zod', 'fastest-levenshtein'];

/** Every `lull` command waits for what the CLI imports statically. */
const LOADED_WITH_CLI = ['contract', 'timers', 'platform', 'readers', 'client', 'cli'];

const ENTRY_POINTS = {
  'core/src': [],
  'renderer/src': ['@lull/core/internal/contract'],
  electron: ['@lull/core/internal/contract', '@lull/core/internal/host', '@lull/core/internal/web'],
};

/** @typedef {{ root: keyof typeof LAYERS, folder: string | null, rank: number }} Layer */

/**
 * A file directly in a root, such as `core/src/index.ts`, has no folder and is above every layer.
 * A folder that is not listed has rank -1.
 *
 * @param {string} file
 * @returns {Layer | null}
 */
export function layerOf(file) {
  const roots = /** @type {Layer['root'][]} */ (Object.keys(LAYERS));
  const root = roots.find((path) => file.startsWith(`${path}/`));
  if (!root) return null;
  const [folder = '', ...rest] = file.slice(root.length + 1).split('/');
  /** @type {string[][]} */
  const rows = LAYERS[root];
  if (rest.length === 0 || rows.length === 0) return { root, folder: null, rank: rows.length };
  return { root, folder, rank: rows.findIndex((row) => row.includes(folder)) };
}

/** @param {string} file */
export function isBelowFeatures(file) {
  const layer = layerOf(file);
  return (
    layer?.root === 'core/src' && layer.rank < LAYERS[layer.root].findIndex((row) => row.includes('features'))
  );
}

/**
 * @param {Source} source
 * @returns {Violation[]}
 */
export function checkLayers({ file, imports }) {
  const from = layerOf(file);
  if (!from) return [];
  if (from.rank === -1) {
    const fix = 'Move the file into a layer, or add its folder to LAYERS in scripts/test/rules/layers.js.';
    return [{ where: file, cause: `${from.root}/${from.folder} is in no layer.`, fix }];
  }
  return imports.flatMap((imported) => {
    const problem = imported.target
      ? checkFile(from, imported.target, imported.kind)
      : checkPackage(from, imported.specifier);
    return problem ? [{ where: `${file}:${imported.line}`, ...problem }] : [];
  });
}

/**
 * @param {Layer} from
 * @param {string} name
 */
function checkPackage({ root, folder }, name) {
  /** @type {string[]} */
  const entryPoints = ENTRY_POINTS[root];
  if (name.startsWith('@lull/core') && !entryPoints.includes(name))
    return { cause: `${root} imports ${name}.`, fix: entryPointAdvice(root) };
  if (root !== 'electron' && name === 'electron')
    return {
      cause: `${root} imports electron, but must also run without it.`,
      fix: 'Move the code to electron/.',
    };
  if (folder === 'contract' && !CONTRACT_PACKAGES.includes(name)) {
    return {
      cause: `contract imports ${name}, but may import only ${CONTRACT_PACKAGES.join(' and ')}.`,
      fix: 'Move the code that needs it to a higher layer.',
    };
  }
  return null;
}

/**
 * @param {Layer} from
 * @param {string} target
 * @param {Import['kind']} kind
 */
function checkFile(from, target, kind) {
  // The console shows the manual's examples as text.
  if (from.root === 'renderer/src' && /^docs\/(examples|schemas)\//.test(target)) return null;
  const to = layerOf(target);
  if (to?.root !== from.root)
    return {
      cause: `${from.root} imports ${target}, which is outside it.`,
      fix: entryPointAdvice(from.root),
    };
  if (to.folder === from.folder) return null;
  if (to.folder === 'keeper') {
    return {
      cause: `It imports ${target}, but the keeper is a process of its own.`,
      fix: 'Move what both need to tasks/ or below.',
    };
  }
  if (to.rank > from.rank) {
    return {
      cause: `${from.folder} imports ${target}, which is in a higher layer.`,
      fix: `Move what it needs down to ${from.folder} or below, or have the higher layer pass it in.`,
    };
  }
  if (to.folder === 'contract' && target !== 'core/src/contract/index.ts')
    return {
      cause: `It imports ${target} from outside the contract.`,
      fix: 'Import contract/index.ts instead.',
    };
  if (from.folder === 'cli' && kind === 'static' && !LOADED_WITH_CLI.includes(to.folder ?? '')) {
    return {
      cause: `cli imports ${target} statically, which slows the start of every command.`,
      fix: 'Use `await import()` in the command that needs it, or `import type`.',
    };
  }
  return null;
}

/** @param {Layer['root']} root */
function entryPointAdvice(root) {
  return root === 'core/src'
    ? 'Import only files of core/src, by their relative paths.'
    : `Reach the core only through ${ENTRY_POINTS[root].join(', ')}.`;
}
