import { tool, toolEnvironment, typescriptCommand } from '../build/tools.js';
import { announce } from '../launcher/messages.js';
import { run } from '../launcher/programs.js';

/** @import { Command } from '../launcher/programs.js' */
/** @import { Steps } from './steps.js' */

/**
 * Runs every check that is not a test. The type checks read the declarations in core/dist, so build the core first.
 *
 * @param {Steps} steps
 * @param {string} node
 */
export async function runChecks(steps, node) {
  /** @type {Record<string, Command>} */
  const checks = {
    format: tool(node, 'prettier', '--check', '.'),
    lint: tool(node, 'oxlint', '--type-aware'),
    'types of electron and scripts': tool(node, 'tsc', '-p', '.'),
    'types of the renderer': tool(node, 'tsc', '-p', 'renderer'),
    'types of e2e and bench': tool(node, 'tsc', '-p', 'e2e'),
    'layers, cycles, tables and clocks': typescriptCommand(node, 'scripts/test/rules/main.js'),
    'dead code and dependencies': tool(node, 'knip', '--no-progress', '--no-config-hints'),
  };
  for (const [name, command] of Object.entries(checks)) {
    announce(`Checking ${name}`);
    await steps.run(name, () => run(command, { env: toolEnvironment(node) }));
  }
}
