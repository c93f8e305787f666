import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildCore } from '../../build/build.js';
import { ROOT } from '../../launcher/checkout.js';
import { announce, SetupError } from '../../launcher/messages.js';
import { withSetupLock } from '../../launcher/setup-lock.js';
import { prepareTools } from '../../setup/prepare.js';
import { ensurePrograms } from '../../setup/system-packages.js';
import { parseOptions } from './options.js';
import { ensureWindowsModules, ensureWindowsNode } from './windows-programs.js';
import { windowsPath, Wine } from './wine.js';

const MINUTE_MS = 60_000;
const NODE_FLAGS = ['--experimental-strip-types', '--disable-warning=ExperimentalWarning'];
/** The journeys that `--short` runs have this in their name. */
const SHORT = String.raw`\[short\]`;

/** @param {ReturnType<typeof parseOptions>} options */
function planSteps({ short, only = short ? SHORT : '', kills }) {
  const script = (/** @type {string} */ name) => windowsPath(join(ROOT, 'core/test', name, 'main.ts'));
  const victims = short ? ['--victims', 'keeper', 'engine', 'both'] : [];
  return [
    {
      name: 'Journeys',
      args: [
        '--test-reporter=spec',
        '--test-force-exit',
        `--test-name-pattern=${only || '.'}`,
        script('windows'),
      ],
      timeoutMs: (short ? 6 : 30) * MINUTE_MS,
    },
    {
      name: 'The crash run',
      args: [script('crashes'), '--kills', String(kills), ...victims],
      timeoutMs: (4 + kills / 2) * MINUTE_MS,
    },
  ].slice(0, kills === 0 ? 1 : 2);
}

/** @param {string[]} args */
export async function testUnderWine(args) {
  const options = parseOptions(args);
  const { cache, checkout } = options;
  if (process.platform !== 'linux' || process.arch !== 'x64')
    throw new SetupError('The tests under Wine need Linux for x64.');
  const launcher = join(checkout ?? ROOT, 'scripts/lull.js');
  if (!existsSync(launcher)) throw new SetupError(`${checkout} is not a checkout of Lull.`);
  const node = await prepareTools();
  if (!checkout) await withSetupLock(() => buildCore(node));
  ensurePrograms(['wine']);
  const windowsNode = ensureWindowsNode(cache);
  const env = {
    NODE_PATH: windowsPath(ensureWindowsModules(cache, node)),
    LULL_TEST_LAUNCHER: windowsPath(launcher),
    LULL_TEST_SHARE: String.raw`\\server\share`,
  };

  const wine = new Wine(cache);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      wine.stop();
      process.exit(130);
    });
  }
  const failed = [];
  try {
    const nodeOnC = wine.prepare(windowsNode);
    for (const { name, args: nodeArgs, timeoutMs } of planSteps(options)) {
      announce(`${name}, under Wine`);
      if (!(await wine.run([nodeOnC, ...NODE_FLAGS, ...nodeArgs], { env, timeoutMs }))) failed.push(name);
    }
  } finally {
    wine.stop();
  }
  console.log(failed.length === 0 ? '\nPassed.' : `\nFailed: ${failed.join(', ')}.`);
  return failed.length === 0;
}
