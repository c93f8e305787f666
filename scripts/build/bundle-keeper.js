// Replaces the keeper and the mount helper of a built core with one file for each system, which holds only what it uses.
// Unbundled, each would load the whole contract with zod, and every system's platform, before it could do anything.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'rolldown';

const [folder = ''] = process.argv.slice(2);

/**
 * Empties the platforms that current.js would never choose.
 *
 * @param {string} system
 * @returns {import('rolldown').Plugin}
 */
function onlyFor(system) {
  return {
    name: 'one-system',
    load(file) {
      const name = /[\\/]platform[\\/](linux|darwin|windows)[\\/]\1\.js$/.exec(file)?.[1];
      return name && name !== system ? `export let ${name}, otherUnix;` : null;
    },
  };
}

for (const entry of ['keeper/main', 'platform/user-files/helper']) {
  const input = join(folder, `${entry}.js`);
  for (const system of ['linux', 'darwin', 'windows']) {
    await build({
      input,
      platform: 'node',
      plugins: [onlyFor(system)],
      // Linux loads these on demand, and only an engine reads the desktop.
      external: (id) => id.startsWith('./desktop/'),
      treeshake: { moduleSideEffects: false },
      experimental: { attachDebugInfo: 'none' },
      output: { file: join(folder, `${entry}.${system}.js`), comments: false },
    });
  }
  const load = (/** @type {string} */ system) => `await import('./${basename(entry)}.${system}.js');`;
  const choice = [
    `if (process.platform === 'win32') ${load('windows')}`,
    `else if (process.platform === 'darwin') ${load('darwin')}`,
    `else ${load('linux')}`,
  ];
  writeFileSync(input, `${choice.join('\n')}\n`);
}
