// Bundles a built core's CLI into a few files. Loading its hundreds of modules would take longer than most commands.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';

const [folder = ''] = process.argv.slice(2);

await build({
  input: join(folder, 'cli/main.js'),
  platform: 'node',
  // Native code cannot be bundled, and the others are loaded only on demand.
  external: ['better-sqlite3', '@prometheus-io/client', 'bullmq', 'ioredis'],
  experimental: { attachDebugInfo: 'none' },
  // Chunk names have no hash, so that an engine running through an upgrade still finds those it imports lazily.
  output: { dir: join(folder, 'bundle'), chunkFileNames: '[name].js', minifyInternalExports: false },
});
writeFileSync(join(folder, 'bundle/main.d.ts'), "export * from '../cli/main.js';\n");
