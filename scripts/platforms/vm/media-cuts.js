/** @import { Machine } from './machine.js' */
/** @import { Options } from './options.js' */

const AS_USER = 'setpriv --reuid user --regid user --clear-groups';
// From this copy it finds core/test/media, as it does in a checkout.
const PROGRAM = '/opt/node/bin/node /opt/lull/scripts/platforms/vm/guest/media-cuts.js';

/**
 * Runs one step of guest/media-cuts.js, and returns its report.
 *
 * @param {Machine} machine
 * @param {string} step
 * @param {string[]} done
 * @returns {Promise<{ faults: string[], done: string[], temporary: number, lostWrites: boolean, summary: string }>}
 */
async function inGuest(machine, step, done = []) {
  const line = `${AS_USER} ${PROGRAM} ${step} ${Buffer.from(JSON.stringify(done)).toString('base64')}`;
  const printed = await machine.run(step === 'inspect' ? line : `systemctl start lull && ${line}`);
  return JSON.parse(printed.at(-1) ?? '');
}

/**
 * Cuts the power while ImageMagick and ffmpeg convert a folder. After each boot it looks at the results before Lull
 * starts, and in the end lets the batches finish.
 *
 * @param {Machine} machine
 * @param {Options} options
 */
export async function testMediaCuts(machine, { cuts }) {
  const faults = [];
  const totals = { metConversion: 0, lostWrites: 0 };
  await inGuest(machine, 'prepare');
  for (let cut = 1; cut <= cuts; cut += 1) {
    const startedAt = Date.now();
    const before = await inGuest(machine, 'convert');
    await machine.cutPower();
    await machine.boot();
    const after = await inGuest(machine, 'inspect', before.done);
    const found = [...before.faults, ...after.faults];
    faults.push(...found.map((fault) => `Cut ${cut}: ${fault}`));
    totals.metConversion += Number(after.temporary > 0);
    totals.lostWrites += Number(after.lostWrites);
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    console.log(
      `Cut ${cut} of ${cuts}: ${before.done.length} files were done, ${after.temporary} temporary files were on the disk, ${found.length} faults (${seconds} s)`,
    );
  }
  const last = await inGuest(machine, 'finish');
  console.log(
    `${last.summary} ${totals.metConversion} of ${cuts} cuts left a temporary file for Lull to remove, and ${totals.lostWrites} lost a write that nothing had flushed.`,
  );
  if (totals.metConversion === 0 || totals.lostWrites === 0)
    faults.push('No cut left a temporary file, or none lost a write, so the test shows nothing.');
  return [...faults, ...last.faults];
}
