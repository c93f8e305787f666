import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { build as bundle } from 'rolldown';
import { pack } from '../support/archives.ts';
import type { Rig } from '../support/rig.ts';

/** Packs the release's CLI, keeper and library types, without its dependencies. */
export async function packProgram({ build, sandbox }: Rig, archive: string): Promise<void> {
  const { version, imports } = JSON.parse(readFileSync(join(build, 'package.json'), 'utf8')) as {
    version: string;
    imports: Record<'#keeper' | '#copier', string>;
  };
  await bundle({
    input: {
      lull: join(build, 'scripts/lull.js'),
      keeper: join(build, imports['#keeper']),
      copier: join(build, imports['#copier']),
    },
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    // The release's own bundle has its dependencies inside.
    resolve: { alias: { '../core/dist/bundle/main.js': join(build, 'core/dist/cli/main.js') } },
    output: { dir: sandbox.path('scripts'), minify: true },
  });
  const own = {
    '#keeper': './scripts/keeper.js',
    '#copier': './scripts/copier.js',
    '#package': './package.json',
  };
  writeFileSync(sandbox.path('package.json'), JSON.stringify({ version, type: 'module', imports: own }));
  cpSync(join(build, 'core/dist/library.d.ts'), sandbox.path('library.d.ts'));
  pack(archive, sandbox.work, 'package.json', 'library.d.ts', 'scripts');
}
