import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { auditCatalog } from '../../test/crashes/audit.ts';
import { createSandbox } from '../../test/world.ts';
import { catalogFile } from '../catalog/backup-files.ts';
import { openCatalog } from '../catalog/open.ts';

test('the crash run finds a damaged page', () => {
  const { home } = createSandbox();
  const file = catalogFile(home);
  openCatalog(home).close();
  expect(auditCatalog(file)).toEqual([]);
  writeFileSync(file, readFileSync(file).fill(0xff, 5 * 4096, 6 * 4096));
  expect(auditCatalog(file)).toEqual([expect.stringMatching(/damaged|malformed/)]);
});
