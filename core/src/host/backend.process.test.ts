import { expect, onTestFinished, test } from 'vitest';
import { installProgram } from '../../test/compat/support/archives.ts';
import { CHECKOUT, RELEASES } from '../../test/compat/support/releases.ts';
import { Rig } from '../../test/compat/support/rig.ts';
import type { Sandbox } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { sumCounts } from '../contract/index.ts';
import { Backend } from './backend.ts';

const JOB = { command: 'true', cwd: '/', queue: 'idle' };

function startBackend({ home, env }: Sandbox): Backend {
  const backend = new Backend({ home, env, kind: 'desktop' });
  void backend.run();
  onTestFinished(() => backend.leave());
  return backend;
}

const countJobs = async (backend: Backend): Promise<number> =>
  sumCounts(await backend.callOrThrow('jobs.count', {}));

test('a keyed change that an engine dies on goes to the next, and one that it made is not made again', async () => {
  const sandbox = createSandbox();
  const engine = await sandbox.serve();
  const backend = startBackend(sandbox);
  const first = await backend.call('jobs.add', JOB, 'a');

  engine.kill('SIGSTOP');
  const replies = Promise.all([undefined, 'a', 'b'].map((key) => backend.call('jobs.add', JOB, key)));
  await new Promise(setImmediate);
  engine.kill('SIGKILL');
  expect(await replies).toMatchObject([{ error: { code: 'unavailable' } }, first, { value: { id: 2 } }]);
  expect(await countJobs(backend)).toBe(2);
});

test('a restore that is sent twice is made once', async () => {
  const backend = startBackend(createSandbox());
  const { file } = await backend.callOrThrow('backups.create', {});
  const first = await backend.call('backups.restore', { file }, 'a');
  expect(first).toHaveProperty('value');
  await expect.poll(() => backend.call('jobs.add', JOB)).toHaveProperty('value');
  expect(await backend.call('backups.restore', { file }, 'a')).toEqual(first);
  expect(await countJobs(backend)).toBe(1);
});

test.each(RELEASES)('the engine of %s, which ignores keys, is never sent a change twice', (release) =>
  Rig.with(CHECKOUT, async (rig) => {
    rig.build = installProgram(rig, release);
    const engine = await rig.serve();
    const backend = startBackend(rig.sandbox);
    const first = await backend.call('jobs.add', JOB, 'a');
    expect(first).toHaveProperty('value');
    expect(await backend.call('jobs.add', JOB, 'a')).toEqual(first);
    expect(await backend.call('jobs.add', { ...JOB, name: 'other' }, 'a')).toMatchObject({
      error: { code: 'conflict' },
    });

    engine.kill('SIGSTOP');
    const lost = backend.call('jobs.add', JOB, 'b');
    await new Promise(setImmediate);
    engine.kill('SIGKILL');
    expect(await lost).toMatchObject({ error: { code: 'unavailable' } });
    expect(await backend.call('jobs.add', JOB, 'b')).toMatchObject({ error: { code: 'conflict' } });
    await expect.poll(() => countJobs(backend)).toBe(1);
    await backend.leave();
  }),
);
