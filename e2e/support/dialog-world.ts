import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { HOUR } from '../../core/src/contract/index.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { beginHistory } from './history.ts';
import { test } from './web.ts';

/** A name that has no place to wrap. */
export const LONG = 'Copy_the_holiday_photographs_to_the_backup_drive_in_the_attic';

const RELEASE = 'name: Release\nsteps:\n  - wait: approved\n';

/** Fills a data folder with all that the dialogs of `DIALOGS` are about. No engine may be running. */
async function furnish(sandbox: Sandbox): Promise<void> {
  for (const name of ['photos/a', 'photos/b', 'scans/a', 'clips/a']) sandbox.write(name, name);
  sandbox.write('lull.yaml', `schedules:\n  ${LONG}2:\n    cron: 0 2 * * *\n    run: backup --all\n`);
  mkdirSync(sandbox.path('drive'));
  const past = beginHistory(sandbox, 6 * HOUR);
  const { call } = past;
  const cwd = sandbox.work;
  const batch = (name: string, command: string, queue = 'default'): Promise<unknown> =>
    call('batches.start', { name, folder: sandbox.path(name), job: { command, queue } });
  for (const name of ['later', 'gone']) await call('queues.set', { name, when: 'manual' });
  await call('jobs.add', { name: 'Report', command: 'exit 3', queue: 'gone', cwd });
  await call('schedules.add', { name: LONG, cron: '0 * * * *', catchUp: 'skip', job: { command: 'true' } });
  for (const name of ['photos', 'scans']) {
    await batch(name, 'cat {}');
    await call('batches.scan', { name });
  }
  for (const name of ['Sync', 'Publish', 'Vacuum']) {
    await call('schedules.add', { name, cron: '@yearly', job: { command: 'false' } });
    await call('schedules.run', { name });
  }
  await past.stayUp(HOUR);
  await call('queues.remove', { name: 'gone' });
  await batch('photos', 'wc {}');
  await batch('clips', 'wc {}', 'later');
  await call('jobs.add', { name: 'Waiting', command: 'true', queue: 'later', cwd });
  await call('workflows.start', { text: RELEASE, cwd });
  await past.stop(5 * HOUR);

  renameSync(sandbox.path('scans'), sandbox.path('moved'));
  const catalog = new Database(join(sandbox.home, 'catalog.db'), { fileMustExist: true });
  catalog.exec(
    `INSERT INTO workflow_timers (workflow_id, timer, arming, due_at) VALUES (404, 'deadline', 1, 0)`,
  );
  catalog.close();
}

/** A test whose data folder is filled before its engine starts. */
export const furnished = test.extend({
  sandbox: async ({ sandbox }, provide) => {
    await furnish(sandbox);
    await provide(sandbox);
  },
});
