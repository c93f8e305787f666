import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../../../../test/world.ts';
import { openCatalog } from '../../open.ts';
import { readSetting } from '../../settings.ts';
import { MIGRATIONS } from '../list.ts';

function migrated(rows: string) {
  const { home } = createSandbox();
  const old = openCatalog(home, { synchronous: 'normal' }, MIGRATIONS.slice(0, 2));
  old.db.exec(rows);
  old.close();
  const catalog = openCatalog(home, { synchronous: 'normal' });
  onTestFinished(() => catalog.close());
  return catalog;
}

const schedule = (job = '{}', diskFacts = '{}'): string => `
  INSERT INTO schedules (name, cron, state, queue, settings, job, disk_facts, summary, zone, accounted_at, accounted_boot,
                         timed_since, watched_since, added_at)
  VALUES ('s', '@hourly', 'paused', 'default', '{}', '${job}', '${diskFacts}', '', 'UTC', 0, '', 0, 0, 0);`;

const job = (id: number, state: string, occurrence: number, gate = ''): string => `
  INSERT INTO jobs (id, queue, kind, name, priority, payload, attempt_limit, fail_on_crash, run_at, created_at, gate,
                    schedule, scheduled_for, state, finished_at)
  VALUES (${id}, 'default', 'note', '', 1, '""', 1, 0, 0, 0, '${gate}', 's', ${occurrence}, '${state}',
          ${state === 'pending' ? 'NULL' : 900 + id});`;

test('the ledger gives a schedule its latest result and its undone make-ups, without the jobs of a namesake', () => {
  const catalog = migrated(`
    ${schedule()} ${job(1, 'succeeded', 500)} ${job(3, 'succeeded', 100)}
    INSERT INTO firings VALUES (1, 400, NULL, 2, 0, 'failed', 401), (1, 100, NULL, 3, 1, 'succeeded', 600),
                               (1, 200, NULL, 4, 1, 'cancelled', NULL);
    INSERT INTO misses VALUES (1, 1, 'superseded', NULL, 100, 300, 3, 0, '@hourly', 'UTC', 2, 0);`);
  const rows = (query: string): unknown => catalog.db.prepare(query).raw().all();
  expect(rows('SELECT jobs_after FROM schedules')).toEqual([[1]]);
  expect(rows('SELECT due_at, job_id, state FROM schedule_results')).toEqual([[400, 2, 'failed']]);
  expect(rows('SELECT count, made_up, undone FROM misses')).toEqual([[3, 2, 1]]);
  expect(rows('SELECT finished_at FROM firings ORDER BY occurrence')).toEqual([[903], [null], [401]]);
  expect(readSetting(catalog, 'mountPoints')).toBeUndefined();
});

test('the mount points of schedules, of their workflows and of waiting jobs are gathered', () => {
  const payload = JSON.stringify({ definition: { steps: [{ diskFacts: { mountPoints: ['/step'] } }] } });
  const needs = [
    { type: 'path', path: '/job', mounted: true },
    { type: 'path', path: '/plain' },
  ];
  const catalog = migrated(`
    ${schedule(JSON.stringify({ payload }), '{"mountPoints":["/own"]}')}
    ${job(1, 'pending', 1, JSON.stringify({ needs }))} ${job(2, 'pending', 2)}`);
  expect(readSetting(catalog, 'mountPoints')).toEqual(['/job', '/own', '/step']);
});
