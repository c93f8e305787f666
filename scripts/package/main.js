import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../launcher/checkout.js';
import { ensureElectron } from '../setup/electron-runtime.js';
import { announce, reportFailure, SetupError } from '../launcher/messages.js';
import { packageLinux } from './linux.js';
import { playwrightRun } from '../test/playwright.js';
import { prepareBuild, prepareElectron, prepareTools } from '../setup/prepare.js';
import { isRoot, run } from '../launcher/programs.js';
import { withSetupLock } from '../launcher/setup-lock.js';
import { tool, toolEnvironment } from '../build/tools.js';
import { electronEnvironment } from '../setup/user-environment.js';

try {
  const { out, quick, smoke } = readOptions();
  if (smoke && !isRoot())
    throw new SetupError('--smoke installs the deb and adds a user, so run it as root.');
  const folder = out ? resolve(process.env.INIT_CWD ?? '', out) : join(ROOT, 'release');
  const node = await prepareTools();
  await prepareBuild(node);
  await makePackages(node, folder, quick);
  if (smoke) await smokeTest(node, folder);
} catch (error) {
  reportFailure(error);
}

function readOptions() {
  try {
    return parseArgs({
      options: {
        out: { type: 'string' },
        quick: { type: 'boolean', default: false },
        smoke: { type: 'boolean', default: false },
      },
    }).values;
  } catch (error) {
    throw new SetupError(`${String(error)}\nUsage: npm run package -- [--out FOLDER] [--quick] [--smoke]`);
  }
}

/**
 * @param {string} node
 * @param {string} folder
 * @param {boolean} quick
 */
async function makePackages(node, folder, quick) {
  const { dist } = await withSetupLock(() => ensureElectron(node));
  const version = readFileSync(join(dist, 'version'), 'utf8').trim();
  announce(`Packaging Lull with Electron ${version}`);
  mkdirSync(folder, { recursive: true });
  const work = mkdtempSync(join(folder, '.partial-'));
  try {
    const settings = [
      `-c.electronDist=${dist}`,
      `-c.electronVersion=${version}`,
      `-c.directories.output=${work}`,
    ];
    if (!run(tool(node, 'electron-builder', '--publish=never', ...settings), { env: toolEnvironment(node) }))
      throw new SetupError('electron-builder failed. Fix the cause shown above and run this again.');
    const unpacked = readdirSync(work).find((name) => /^linux.*-unpacked$/.test(name));
    if (unpacked) packageLinux(join(work, unpacked), { quick });

    const made = readdirSync(work).filter((name) => /\.(deb|tar\.gz|dmg|zip|exe)$/.test(name));
    for (const name of made) renameSync(join(work, name), join(folder, name));
    announce(`Made ${made.map((name) => join(folder, name)).join(' and ')}`);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

/**
 * @param {string} node
 * @param {string} folder
 */
async function smokeTest(node, folder) {
  const electron = await prepareElectron(node, 'tests');
  const testing = { ...electronEnvironment(toolEnvironment(node)), ...electron.env, SMOKE_PACKAGES: folder };
  const { command, env } = playwrightRun(node, testing, 'e2e/packages/linux.spec.ts');
  if (!run(command, { env })) process.exitCode = 1;
}
