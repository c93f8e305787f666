import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { RedisServer } from '../../../test/redis.ts';
import { startWorker } from '../../../test/workers.ts';
import { createSandbox } from '../../../test/world.ts';

const FILES = 2000;

// The lock is held for as long as any process of the run lives, so a second run at the same time cannot get it.
// One file's job blocks while its gate file exists, so that every fault happens with a job running.
const WORK = `exec 9< {}; flock -n 9 || echo {name} >> overlaps
  [ -e gates/{stem} ] && echo "$WHERE" >> waiting/{stem}; while [ -e gates/{stem} ]; do sleep 0.1; done; echo "$WHERE" >> done/{name}`;

test(
  '2,000 files are each settled once through a killed worker, a killed engine, and a Redis restarted and emptied',
  { timeout: 600_000 },
  async () => {
    const sandbox = createSandbox();
    for (let index = 0; index < FILES; index += 1)
      sandbox.write(`files/${String(index).padStart(4, '0')}.txt`);
    for (const folder of ['done', 'waiting', 'gates']) sandbox.write(`${folder}/.keep`);
    sandbox.write('gates/0100');
    const doneCount = () => readdirSync(sandbox.path('done')).length - 1;
    const poll = <Value>(read: () => Value) => expect.poll(read, { timeout: 200_000, interval: 100 });

    const redis = await RedisServer.start(sandbox);
    await sandbox.json('queue', 'set', 'away', '--remote', redis.url, '--ahead', '300');
    let engine = await sandbox.serve();
    const addWorker = (name: string) =>
      startWorker(sandbox, name, { url: redis.url, flags: ['--concurrency', '2', '--lease', '10s'] });
    const workers = new Map(
      await Promise.all(['a', 'b', 'c'].map(async (name) => [name, await addWorker(name)] as const)),
    );
    await sandbox.json('each', 'files', '--queue', 'away', '--', WORK);

    await poll(() => sandbox.read('waiting/0100')).toMatch(/^.\n$/);
    workers.get(sandbox.read('waiting/0100').charAt(0))?.process.kill('SIGKILL');
    await addWorker('d');

    engine.kill('SIGKILL');
    await once(engine, 'exit');
    await poll(() => redis.send('ZCARD', 'lull:jobs:away:prioritized')).toBe('0');
    const whileAway = Number(await redis.send('HLEN', await redis.send('KEYS', 'lull:results:*')));
    engine = await sandbox.serve();

    const before = doneCount();
    await poll(doneCount).toBeGreaterThan(before + 100);
    await redis.stop();
    await redis.start();
    await poll(doneCount).toBeGreaterThan(before + 300);
    await redis.send('FLUSHALL');
    const atTheEnd = doneCount();
    rmSync(sandbox.path('gates/0100'));

    await poll(async () => (await sandbox.json('status')).jobs).toEqual({
      pending: 0,
      running: 0,
      succeeded: FILES,
      failed: 0,
      cancelled: 0,
    });
    expect({ whileAway: whileAway > 100, faultsCameInTime: atTheEnd < FILES - 100 }).toEqual({
      whileAway: true,
      faultsCameInTime: true,
    });
    expect(sandbox.read('overlaps')).toBe('');
    expect(doneCount()).toBe(FILES);

    const catalog = new Database(join(sandbox.home, 'catalog.db'), { readonly: true });
    const runs = catalog.prepare(
      `SELECT count(*) AS total, count(DISTINCT job_id) AS jobs, count(worker) AS named FROM runs WHERE outcome = 'succeeded'`,
    );
    expect(runs.get()).toEqual({ total: FILES, jobs: FILES, named: FILES });
    // A file is worked on again only after a run that the catalog knows to have been cut short.
    const runsOf = catalog
      .prepare(`SELECT count(*) FROM runs JOIN batch_files USING (job_id) WHERE rel = ?`)
      .pluck();
    const unaccounted = readdirSync(sandbox.path('files')).filter(
      (name) => sandbox.read(`done/${name}`).length / 2 > Number(runsOf.get(name)),
    );
    expect(unaccounted).toEqual([]);
    catalog.close();
  },
);
