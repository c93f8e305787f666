/** @import { Machine } from './machine.js' */

/**
 * A test that is one program of guest/, run as root. It prints a line for each check, and FAULT before those that fail.
 *
 * @param {string} name
 * @param {string[]} args
 * @returns {(machine: Machine) => Promise<string[]>}
 */
export function inGuest(name, ...args) {
  return async (machine) => {
    const program = `/opt/node/bin/node /opt/lull/guest/${name}.js ${args.join(' ')}`;
    const printed = await machine.run(`${program} || echo 'FAULT The test ended early.'`);
    console.log(printed.join('\n'));
    return printed
      .filter((line) => line.startsWith('FAULT'))
      .map((line) => line.replace('FAULT', `${name}:`));
  };
}

/** @param {Machine} machine */
export async function testReboot(machine) {
  const before = await inGuest('reboot', 'before')(machine);
  await machine.reboot();
  return [...before, ...(await inGuest('reboot', 'after')(machine))];
}
