import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

test.each(['linux', 'darwin', 'windows'])(
  'the built keeper for %s is one small file that imports only Node itself',
  (system) => {
    const entry = createRequire(import.meta.url).resolve('#keeper');
    const code = readFileSync(entry.replace(/js$/, `${system}.js`), 'utf8');
    const imported = [...code.matchAll(/^import .*["'](.+)["'];$/gm)].map(([, name]) => name);
    expect(imported).toContain('node:child_process');
    expect(imported.filter((name) => !name?.startsWith('node:'))).toEqual([]);
    // One use of a schema would bring in zod.
    expect(code).not.toContain('ZodError');
    expect(code.length).toBeLessThan(170_000);
  },
);
