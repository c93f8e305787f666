import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { announce, SetupError } from '../../launcher/messages.js';
import { prepareBuild, prepareElectron, prepareTools } from '../../setup/prepare.js';
import { ensurePrograms } from '../../setup/system-packages.js';
import { DESKTOPS } from './desktops.js';
import { Lull } from './lull.js';
import { parseOptions } from './options.js';
import { end, Session } from './session.js';
import { IDLE_AFTER_MS, Trial } from './trial.js';

/** @import { Desktop, DesktopKind } from './desktops.js' */
/** @import { Case } from './options.js' */

/** @typedef {DesktopKind & { start: (session: Session) => Promise<Desktop> }} PreparedDesktop */

/**
 * Works and leaves `runs` times, the second half of them under load.
 *
 * @param {Trial} trial
 * @param {number} runs
 */
async function repeat(trial, runs) {
  const repeatFor = async (/** @type {number} */ count) => {
    const stops = [];
    for (let run = 0; run < count; run += 1) {
      await trial.workThenLeave();
      stops.push(await trial.comeBack());
    }
    return Math.max(0, ...stops);
  };
  const loaded = Math.floor(runs / 2);
  const quietMs = await repeatFor(runs - loaded);
  const loadedMs = await trial.underLoad(() => repeatFor(loaded));
  return `never started during input in ${runs} runs, and paused within ${quietMs} ms (${loadedMs} ms in the ${loaded} under load)`;
}

/**
 * Someone who types into a Wayland window looks idle to XWayland.
 *
 * @param {Session} session
 * @param {Lull} lull
 * @param {Desktop} desktop
 */
async function refuseXwayland(session, lull, { env }) {
  const { child, output } = await session.startUntilReady(
    'xwayland',
    ['Xwayland', '-displayfd', '1', '-noreset'],
    { env },
  );
  const onlyXwayland = {
    DISPLAY: `:${output.trim()}`,
    XDG_RUNTIME_DIR: '',
    LULL_HOME: join(session.folder, 'other'),
  };
  const found = await lull.checkIdleness(onlyXwayland).finally(() => end(child));
  if (!found.includes('is XWayland')) throw new Error(`XWayland was believed: ${found}`);
}

/**
 * Returns what it measured, or throws.
 *
 * @param {Case} which
 * @param {PreparedDesktop} kind
 * @param {Session} session
 * @param {Lull} lull
 */
async function testCase({ host, runs }, kind, session, lull) {
  await session.open();
  await lull.call('queue', 'set', 'idle', '--idle-after', `${IDLE_AFTER_MS / 1000}s`);
  // A service may be up before the login.
  if (host === 'service' || host === 'attached') await lull.startService();
  const trial = new Trial(session, lull, await kind.start(session));
  try {
    if (host !== 'service') await lull.startApp(trial.desktop, { hidden: host === 'hidden' });
    await trial.workThenLeave();
    const found = [`paused ${await trial.watchFilm()} ms after an inhibitor from ${kind.inhibitor}`];
    found.unshift(`paused ${await trial.comeBack()} ms after input`);

    const [input = ''] = (await lull.checkIdleness()).split('. ');
    if (!input.includes(kind.source)) throw new Error(`The doctor does not name ${kind.source}: ${input}.`);
    if (runs > 0) found.push(await repeat(trial, runs));
    if (host === 'service') {
      if (kind.hasXwayland) await refuseXwayland(session, lull, trial.desktop);
      await trial.desktop.stop();
      trial.desktop = await kind.start(session);
      await trial.workThenLeave();
      found.push(`paused ${await trial.comeBack()} ms after input once the desktop had restarted`);
    }
    return found;
  } finally {
    await lull.stop();
    await trial.desktop.stop();
  }
}

/** @param {string[]} args */
export async function testOnDesktops(args) {
  const { cases, cache } = parseOptions(args);
  if (process.platform !== 'linux' || process.arch !== 'x64')
    throw new SetupError('The desktops can only be tested on Linux for x64.');
  const node = await prepareTools();
  await prepareBuild(node);
  const { executable: electron } = await prepareElectron(node, 'tests');
  const kinds = Object.entries(DESKTOPS).filter(([name]) => cases.some(({ desktop }) => desktop === name));
  ensurePrograms([...new Set(kinds.flatMap(([, { programs }]) => programs))]);

  // Only an exit ends the desktops.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  let failures = 0;
  for (const [name, kind] of kinds) {
    const prepared = { ...kind, start: kind.prepare(cache) };
    for (const which of cases.filter(({ desktop }) => desktop === name)) {
      announce(`${name}, ${which.host}`);
      const session = new Session();
      const lull = new Lull(session, { node, electron });
      try {
        const found = await testCase(which, prepared, session, lull).finally(() => session.close());
        for (const line of found) console.log(`  Idle work ${line}.`);
        rmSync(session.folder, { recursive: true, maxRetries: 5 });
      } catch (error) {
        failures += 1;
        console.log(
          `  Failed: ${error instanceof Error ? error.message : String(error)} See ${session.folder}.`,
        );
      }
    }
  }
  console.log(`\n${cases.length - failures} passed, ${failures} failed`);
  return failures === 0;
}
