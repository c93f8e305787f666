import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../launcher/checkout.js';

const text = (path) => readFileSync(join(ROOT, path), 'utf8');
const json = (path) => JSON.parse(text(path));

test('the lull package contains the core, so it has the same version, dependencies and licence', () => {
  const { version, dependencies } = json('core/package.json');
  expect(json('package.json').version).toBe(version);
  expect(json('package.json').dependencies).toEqual(dependencies);
  expect(text('core/LICENSE')).toBe(text('LICENSE'));
});

test('the lock file keeps npm from compiling better-sqlite3', () => {
  const { gypfile } = json('package-lock.json').packages['node_modules/better-sqlite3'];
  expect(gypfile, 'npm has dropped "gypfile": false. To restore it: npm run format').toBe(false);
});
