import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withoutPrivileges } from '../../test/unprivileged.ts';
import { createSandbox } from '../../test/world.ts';

test('four idle jobs that start together all get the lowest priority, also with no privileges', async () => {
  const sandbox = withoutPrivileges(createSandbox());
  const names = ['a', 'b', 'c', 'd'];
  await sandbox.json('queue', 'set', 'idle', '--concurrency', '4');
  // A child shows what was set before the command could fork.
  for (const name of names)
    await sandbox.json('add', '--queue', 'idle', '--', `sleep 600 & echo $! > ${name}; wait`);
  sandbox.spawn('drain');
  for (const name of names) {
    await expect.poll(() => sandbox.read(name)).not.toBe('');
    const pid = sandbox.read(name).trim();
    const classes = execFileSync('sh', ['-c', `ionice -p ${pid}; chrt -p ${pid}`], { encoding: 'utf8' });
    expect(classes).toMatch(/^idle\n.*SCHED_IDLE/);
    if (existsSync('/proc/self/autogroup'))
      await expect.poll(() => readFileSync(`/proc/${pid}/autogroup`, 'utf8')).toContain('nice 19');
  }
});

test('an idle job with a bad interpreter fails with the same reason as any other', async () => {
  const sandbox = createSandbox();
  sandbox.write('windows.sh', '#!/bin/sh\r\ntrue\r\n', 0o755);
  await sandbox.json('add', '--queue', 'idle', '--', './windows.sh', 'x');
  await sandbox.json('drain');
  expect((await sandbox.json('show', '1')).reason).toContain('The interpreter on the first line');
});
