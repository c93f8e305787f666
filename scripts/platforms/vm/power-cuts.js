/** @import { Machine } from './machine.js' */
/** @import { Options } from './options.js' */

const AS_USER = 'setpriv --reuid user --regid user --clear-groups';
const PROGRAM = '/opt/node/bin/node /opt/lull/guest/power-cuts.js';

/**
 * Runs guest/power-cuts.js, and returns its report.
 *
 * @param {Machine} machine
 * @param {(string | number)[]} args
 */
async function inGuest(machine, ...args) {
  const printed = await machine.run(`systemctl start lull && ${AS_USER} ${PROGRAM} ${args.join(' ')}`);
  return JSON.parse(printed.at(-1) ?? '');
}

/**
 * Cuts the power under a batch, a schedule and a workflow, and compares Lull's account with the disks after each boot.
 *
 * @param {Machine} machine
 * @param {Options} options
 */
export async function testPowerCuts(machine, { cuts }) {
  const faults = [];
  const totals = { succeeded: 0, lost: 0, cutsThatLostWrites: 0 };
  /** @type {{ succeeded: number[] }} */
  let { succeeded } = await inGuest(machine, 1, cuts);
  for (let cut = 1; cut <= cuts; cut += 1) {
    const startedAt = Date.now();
    await machine.cutPower();
    await machine.boot();
    /** @type {{ report: { faults: string[], lost: number, lostWrites: boolean }, succeeded: number[] }} */
    const { report, succeeded: next } = await inGuest(machine, cut + 1, cuts, ...succeeded);

    faults.push(...report.faults.map((fault) => `Cut ${cut}: ${fault}`));
    totals.succeeded += succeeded.length;
    totals.lost += report.lost;
    totals.cutsThatLostWrites += Number(report.lostWrites);
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    console.log(
      `Cut ${cut} of ${cuts}: ${succeeded.length} jobs had succeeded, ${report.lost} runs were lost, ${report.faults.length} faults (${seconds} s)`,
    );
    succeeded = next;
  }
  console.log(
    `In all, ${totals.succeeded} jobs had succeeded just before a cut, and ${totals.lost} runs were lost. ${totals.cutsThatLostWrites} of ${cuts} cuts lost a write that nothing had flushed.`,
  );
  if (totals.cutsThatLostWrites === 0)
    faults.push('No cut lost a write that nothing had flushed, so the test shows nothing.');
  return faults;
}
