// npm test
import { buildApp, buildCore } from '../build/build.js';
import { toolEnvironment } from '../build/tools.js';
import { reportFailure } from '../launcher/messages.js';
import { withSetupLock } from '../launcher/setup-lock.js';
import { prepareElectron, prepareTools } from '../setup/prepare.js';
import { electronEnvironment } from '../setup/user-environment.js';
import { runChecks } from './checks.js';
import { totalLine } from './counts.js';
import { isFiltered, parseFilter } from './filter.js';
import { Steps } from './steps.js';
import { Suites } from './suites.js';

/** @import { Filter } from './filter.js' */

const steps = new Steps();

try {
  const filter = parseFilter(process.argv.slice(2));
  const node = await steps.run('set-up', prepareTools);
  if (node) await runTests(node, filter);
  else {
    steps.report();
    console.log(totalLine([]));
  }
} catch (error) {
  reportFailure(error);
}

/**
 * @param {string} node
 * @param {Filter} filter
 */
async function runTests(node, filter) {
  const suites = new Suites(node, filter);
  const chosen = isFiltered(filter) ? suites.select() : { unit: true, process: true, endToEnd: true };
  const { electron, hasCore, hasApp } =
    chosen.process || chosen.endToEnd ? await build(node) : { electron: null, hasCore: false, hasApp: false };
  const env = { ...electronEnvironment(toolEnvironment(node)), ...electron?.env };

  if (!isFiltered(filter)) await runChecks(steps, node);
  if (chosen.unit) await steps.run('unit tests', () => suites.runVitest('unit', env));
  // After a failed build, these would test old code.
  if (chosen.process) await steps.run('process tests', hasCore && (() => suites.runVitest('process', env)));
  if (chosen.endToEnd)
    await steps.run('end-to-end tests', electron !== null && hasApp && (() => suites.runPlaywright(env)));
  suites.report(steps);
}

/** @param {string} node */
async function build(node) {
  // This also installs the programs that process tests start, such as redis-server.
  const electron = await steps.run('Electron and system packages', () => prepareElectron(node, 'tests'));
  const hasCore = (await steps.run('core build', () => withSetupLock(() => buildCore(node)))) !== false;
  const hasApp =
    (await steps.run('app build', hasCore && (() => withSetupLock(() => buildApp(node))))) !== false;
  return { electron: electron || null, hasCore, hasApp };
}
