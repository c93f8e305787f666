import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';

test.each(['drive', 'drive/marker'])(
  'with the backup drive absent but its mount point there, a job that needs %s waits and writes nothing',
  async (path) => {
    const { add, call, sandbox, eventually } = await startWithSensors();
    // A link to another file system simulates a mounted drive.
    symlinkSync('/dev/shm', sandbox.path('drive'));
    await call('queues.pause', { name: 'default' });
    const id = await add('touch drive/backup', { needs: [`path:${path}`] });
    rmSync(sandbox.path('drive'));
    mkdirSync(sandbox.path('drive'));
    await call('queues.resume', { name: 'default' });
    await call('drains.start', {});
    await eventually(() => call('drains.list', {})).toMatchObject([
      { report: { completed: 0, held: 1, stopped: 'drained' } },
    ]);
    expect(await call('jobs.get', { id })).toMatchObject({
      attempts: 0,
      waitingFor: `${sandbox.path(path)} to be there`,
    });
    expect(readdirSync(sandbox.path('drive'))).toEqual([]);
  },
);
