import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildApp, buildCore } from '../build/build.js';
import { RUNTIME } from '../launcher/checkout.js';
import { announce, reportFailure } from '../launcher/messages.js';
import { playwrightRun } from './playwright.js';
import { prepareElectron, prepareTools } from '../setup/prepare.js';
import { run } from '../launcher/programs.js';
import { withSetupLock } from '../launcher/setup-lock.js';
import { playwrightCounts, totalLine, vitestCounts } from './counts.js';
import { tool, toolEnvironment } from '../build/tools.js';
import { electronEnvironment } from '../setup/user-environment.js';

/** @import { Command } from '../launcher/programs.js' */
/** @import { Counts } from './counts.js' */

const REPORT = join(RUNTIME, `test-report-${process.pid}.json`);

/** @type {{ name: string, outcome: 'ok' | 'FAILED' | 'not run' }[]} */
const steps = [];
/** @type {Counts[]} */
const counts = [];

if (process.argv.length > 2) {
  console.error('npm test takes no arguments. To run one test, see docs/development.md.');
  process.exit(2);
}

const node = await step('set-up', prepareTools);
if (node) await checkEverything(node);

console.log(`\n${steps.map(({ name, outcome }) => `${outcome.padEnd(8)} ${name}`).join('\n')}\n`);
console.log(totalLine(counts));
if (steps.some(({ outcome }) => outcome !== 'ok')) process.exitCode = 1;

/** @param {string} node */
async function checkEverything(node) {
  const electron = await step('Electron set-up', () => prepareElectron(node, 'tests'));
  const core = await step('core build', () => withSetupLock(() => buildCore(node)));
  const env = { ...electronEnvironment(toolEnvironment(node)), ...(electron && electron.env) };
  /** @param {Parameters<typeof tool>[1]} name @param {string[]} args */
  const check = (name, ...args) => {
    const title = [name, ...args].join(' ');
    announce(title);
    return step(title, () => run(tool(node, name, ...args), { env }));
  };

  // Without a fresh build, the steps that use it would judge old code.
  const app = await step('app build', core !== false && (() => withSetupLock(() => buildApp(node))));
  await check('prettier', '--check', '.');
  await check('oxlint', '--type-aware');
  await check('tsc', '-p', '.');
  await check('tsc', '-p', 'renderer');
  await step('vitest', core !== false && (() => vitest(node, env)));
  await step('playwright', electron && app !== false && (() => playwright(node, env)));
}

/**
 * Records how a step went. Returns its result, or false if it failed or was not run.
 *
 * @template T
 * @param {string} name
 * @param {false | (() => T | Promise<T>)} work False when an earlier failure rules the step out.
 * @returns {Promise<T | false>}
 */
async function step(name, work) {
  /** @type {T | false} */
  let result = false;
  try {
    if (work) result = await work();
  } catch (error) {
    reportFailure(error);
  }
  steps.push({ name, outcome: !work ? 'not run' : result === false ? 'FAILED' : 'ok' });
  return result;
}

/**
 * @param {string} node
 * @param {NodeJS.ProcessEnv} env
 */
function vitest(node, env) {
  announce('vitest run');
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${REPORT}`];
  return runSuite(tool(node, 'vitest', 'run', ...reporters), env, vitestCounts);
}

/**
 * @param {string} node
 * @param {NodeJS.ProcessEnv} env
 */
function playwright(node, env) {
  announce('playwright test');
  const suite = playwrightRun(node, { ...env, PLAYWRIGHT_JSON_OUTPUT_FILE: REPORT }, '--reporter=list,json');
  return runSuite(suite.command, suite.env, playwrightCounts);
}

/**
 * @template Report
 * @param {Command} command
 * @param {NodeJS.ProcessEnv} env
 * @param {(report: Report) => Counts} countsOf
 */
function runSuite(command, env, countsOf) {
  rmSync(REPORT, { force: true });
  const ok = run(command, { env });
  if (!existsSync(REPORT)) {
    console.error('The test runner wrote no report, so none of its tests are counted.');
    return false;
  }
  counts.push(countsOf(JSON.parse(readFileSync(REPORT, 'utf8'))));
  rmSync(REPORT);
  return ok;
}
