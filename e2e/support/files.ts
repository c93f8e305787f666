import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Fills a folder with small files, and returns their paths in order. */
export function createFiles(folder: string, count: number): string[] {
  mkdirSync(folder, { recursive: true });
  return Array.from({ length: count }, (_, index) => {
    const path = join(folder, `${String(index).padStart(6, '0')}.txt`);
    writeFileSync(path, `${index}\n`);
    return path;
  });
}
