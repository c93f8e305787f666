import { tool } from '../build/tools.js';

/** @import { Command } from '../launcher/programs.js' */

/**
 * Returns the command and the environment that run Playwright. On Linux it gets a virtual display.
 *
 * @param {string} node
 * @param {NodeJS.ProcessEnv} env
 * @param {string[]} args
 * @returns {{ command: Command, env: NodeJS.ProcessEnv }}
 */
export function playwrightRun(node, env, ...args) {
  const command = tool(node, 'playwright', 'test', ...args);
  if (process.platform !== 'linux') return { command, env };
  return {
    // Without `-s 0` the screen saver starts after ten minutes of tests, and Electron reports a locked screen.
    // Without `-noreset` the display restarts when its last client leaves, and can refuse the next.
    command: ['xvfb-run', '-a', '-s', '-screen 0 1920x1080x24 -s 0 -noreset', ...command],
    // In a Wayland session Electron would ignore Xvfb and open its windows on the desktop.
    env: { ...env, WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: 'x11' },
  };
}
