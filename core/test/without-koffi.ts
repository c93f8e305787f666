import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from './sandbox.ts';

const ROOT = join(import.meta.dirname, '../..');
const SHIPPED = ['package.json', 'core/package.json', 'core/dist', 'scripts/lull.js', 'scripts/launcher'];

/** Makes the sandbox's `lull` a copy that is installed without koffi, as on a system for which koffi has no binary. */
export function installWithoutKoffi(sandbox: Sandbox): void {
  const copy = join(sandbox.root, 'lull');
  for (const path of SHIPPED)
    cpSync(join(ROOT, path), join(copy, path), {
      recursive: true,
      filter: (file) => !/\.(map|ts)$/.test(file),
    });
  mkdirSync(join(copy, 'node_modules'));
  for (const name of readdirSync(join(ROOT, 'node_modules')).filter((each) => each !== 'koffi'))
    symlinkSync(join(ROOT, 'node_modules', name), join(copy, 'node_modules', name));
  sandbox.launcher = join(copy, 'scripts/lull.js');
}
