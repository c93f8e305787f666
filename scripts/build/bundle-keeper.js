// Replaces the keeper and the mount helper of a built core with one file each, which holds only what it uses.
// Unbundled, each would load the whole contract with zod, and every system's platform, before it could do anything.
import { join } from 'node:path';
import { build } from 'rolldown';

const [folder = ''] = process.argv.slice(2);

for (const entry of ['keeper/main.js', 'platform/user-files/helper.js']) {
  const file = join(folder, entry);
  await build({
    input: file,
    platform: 'node',
    treeshake: { moduleSideEffects: false },
    experimental: { attachDebugInfo: 'none' },
    output: { file },
  });
}
