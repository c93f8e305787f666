// npm run platforms
import { reportFailure, SetupError } from '../launcher/messages.js';
import { testInVirtualMachine } from './vm/main.js';
import { testOnDesktops } from './wayland/main.js';
import { testUnderWine } from './wine/main.js';

/**
 * Each takes the arguments after its name, and returns whether its tests passed.
 *
 * @type {Map<string, (args: string[]) => Promise<boolean>>}
 */
const TARGETS = new Map([
  ['vm', testInVirtualMachine],
  ['wayland', testOnDesktops],
  ['wine', testUnderWine],
]);

try {
  const [name = '', ...args] = process.argv.slice(2);
  const target = TARGETS.get(name);
  if (!target) throw new SetupError(`Name a platform: npm run platforms -- ${[...TARGETS.keys()].join('|')}`);
  if (!(await target(args))) process.exitCode = 1;
} catch (error) {
  reportFailure(error);
}
