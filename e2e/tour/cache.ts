import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { HOUR } from '../../core/src/contract/index.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';

/** An older history would end in a long stop. */
const FRESH_MS = 6 * HOUR;

/** Fills a sandbox's data folder. Its commands run in `cwd`, which outlasts the sandbox. */
export type Past = (sandbox: Sandbox, cwd: string) => Promise<void>;

/** Changes with the histories and with the catalog's schema. */
function hashSources(): string {
  const cwd = join(import.meta.dirname, '../..');
  const files = globSync(['e2e/tour/{month,thousand}.ts', 'core/src/catalog/migrations/**/*.ts'], { cwd });
  const hash = createHash('sha256');
  for (const file of files.toSorted()) hash.update(readFileSync(join(cwd, file)));
  return hash.digest('hex');
}

/** Gives the sandbox a past: a copy of the one in `cache` if that is fresh, and otherwise a new one. */
export async function fillFromCache(sandbox: Sandbox, past: Past, cache: string): Promise<void> {
  const [stamp, data, files] = [join(cache, hashSources()), join(cache, 'data'), join(cache, 'files')];
  if (existsSync(stamp) && Date.now() - statSync(stamp).mtimeMs < FRESH_MS) {
    mkdirSync(sandbox.home, { mode: 0o700 });
    return cpSync(data, sandbox.home, { recursive: true, preserveTimestamps: true });
  }
  for (const path of [stamp, data, files]) rmSync(path, { recursive: true, force: true });
  mkdirSync(files, { recursive: true });
  await past(sandbox, files);
  const filter = (path: string): boolean => statSync(path).isFile() || statSync(path).isDirectory();
  cpSync(sandbox.home, data, { recursive: true, preserveTimestamps: true, filter });
  writeFileSync(stamp, '');
}
