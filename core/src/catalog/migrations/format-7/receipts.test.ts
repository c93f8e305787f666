import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { createSandbox } from '../../../../test/world.ts';
import { catalogFile } from '../../backup-files.ts';
import { openCatalog } from '../../open.ts';

test("a start that a retry overwrote is not taken for the job's first", () => {
  const { home } = createSandbox();
  mkdirSync(home, { recursive: true });
  copyFileSync(join(import.meta.dirname, '../../../../test/formats/format-6.db'), catalogFile(home));
  const job = (id: number, runAt: number, backoffUntil: number | null): string => `
    INSERT INTO jobs (id, queue, kind, name, priority, payload, attempt_limit, fail_on_crash, created_at, run_at, backoff_until, run_id)
    VALUES (${id}, 'default', 'note', '', 1, '""', 2, 0, 100, ${runAt}, ${backoffUntil}, ${id});
    INSERT INTO runs (id, job_id, attempt, kept, lease_expires_at, started_at, ended_at, outcome)
    VALUES (${id}, ${id}, 1, 0, 0, 200, 300, 'retried');`;
  new Database(catalogFile(home))
    .exec(job(9001, 150, null) + job(9002, 900, 900) + job(9003, 800, null))
    .close();

  const catalog = openCatalog(home);
  const terms = catalog.sql(
    'SELECT job_id, until, run_at FROM job_terms WHERE job_id > 9000 ORDER BY job_id',
  );
  expect(terms.raw().all()).toEqual([
    [9002, 300, 100],
    [9003, 800, 100],
  ]);
  catalog.close();
});
