// Replaces a built core's keeper/main.js with one file that holds only what the keeper uses. Unbundled, it would load
// the whole contract with zod, and every system's platform, before the first command could start.
import { join } from 'node:path';
import { build } from 'rolldown';

const [folder = ''] = process.argv.slice(2);
const file = join(folder, 'keeper/main.js');

await build({
  input: file,
  platform: 'node',
  treeshake: { moduleSideEffects: false },
  experimental: { attachDebugInfo: 'none' },
  output: { file },
});
