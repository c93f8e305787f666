// Bundles the public declarations of a built core into library.d.ts. As separate files they would import the
// core's internal types, and through those the types of better-sqlite3 and Node, which a user may not have.
import { isAbsolute, join } from 'node:path';
import { build } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';

const [folder = ''] = process.argv.slice(2);

await build({
  input: join(folder, 'index.d.ts'),
  external: (id) => !id.startsWith('.') && !isAbsolute(id),
  treeshake: { moduleSideEffects: false },
  experimental: { attachDebugInfo: 'none' },
  plugins: [dts({ dtsOnly: true, generator: 'oxc', tsconfig: false })],
  output: { dir: folder, entryFileNames: 'library.d.ts' },
});
