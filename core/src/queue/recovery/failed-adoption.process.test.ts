import { once } from 'node:events';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { catalogFile } from '../../catalog/backup-files.ts';

test('a command that could not be adopted keeps its slot until it is', async () => {
  const sandbox = createSandbox();
  await sandbox.json('queue', 'set', 'one', '--concurrency', '1');
  await sandbox.json('add', '--queue', 'one', '--', `echo yes > started; ${until('go')}`);
  await sandbox.json('add', '--queue', 'one', '--', 'test -e go');
  const first = await sandbox.serve();
  await expect.poll(() => sandbox.read('started')).toBe('yes\n');
  first.kill('SIGKILL');
  await once(first, 'exit');

  const db = new Database(catalogFile(sandbox.home));
  onTestFinished(() => void db.close());
  db.exec(
    `CREATE TRIGGER refuse BEFORE UPDATE OF owner_id ON runs BEGIN SELECT RAISE(ABORT, 'No room'); END`,
  );
  await sandbox.serve();
  // A job of another queue shows that the engine has had its chance to start the second.
  await sandbox.json('add', '--', 'true');
  await sandbox.json('wait', '3');
  expect(await sandbox.json('show', '2')).toMatchObject({ state: 'pending', attempts: 0 });

  db.exec('DROP TRIGGER refuse');
  sandbox.write('go');
  expect(await sandbox.json('wait', '1', '2')).toMatchObject([
    { state: 'succeeded' },
    { state: 'succeeded' },
  ]);
});
