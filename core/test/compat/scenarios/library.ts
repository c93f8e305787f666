import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installProgram } from '../support/archives.ts';
import { CHECKOUT, fixturePath } from '../support/releases.ts';
import { runScript, type Rig } from '../support/rig.ts';
import type { Observations } from '../support/transcript.ts';

const compilerOptions = {
  strict: true,
  target: 'es2024',
  module: 'nodenext',
  // The library's types must need no @types package.
  types: [],
  skipLibCheck: true,
};

/** Compiles a program that was written for the release against the library's types, and runs it. */
export async function library(rig: Rig, release: string): Promise<Observations> {
  const { sandbox } = rig;
  mkdirSync(sandbox.path('node_modules/@lull'), { recursive: true });
  symlinkSync(join(rig.build, 'core'), sandbox.path('node_modules/@lull/core'));
  symlinkSync(join(rig.build, 'node_modules/zod'), sandbox.path('node_modules/zod'));
  cpSync(join(installProgram(rig, release), 'library.d.ts'), sandbox.path('released.d.ts'));
  cpSync(fixturePath(release, 'library-program.ts'), sandbox.path('program.ts'));
  sandbox.write('package.json', '{ "type": "module" }');
  sandbox.write('tsconfig.json', JSON.stringify({ compilerOptions, files: ['program.ts'] }));

  await runScript(rig, join(CHECKOUT, 'node_modules/typescript/bin/tsc'));
  return rig.neutralize(JSON.parse(await runScript(rig, 'program.js')) as Observations);
}
