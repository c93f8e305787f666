import { HOUR } from '../../core/src/contract/index.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { beginHistory } from '../support/history.ts';

const TASKS = ['Back up', 'Rotate the logs of', 'Check', 'Vacuum', 'Renew the certificate of'];

/** 1,000 daily schedules and their last 14 hours. One in nine fails, and one in four skips what it slept through. */
export async function liveWithThousand(sandbox: Sandbox, cwd: string): Promise<void> {
  const past = beginHistory(sandbox, 14 * HOUR);
  for (let index = 0; index < 1000; index += 1) {
    const host = `host-${String(Math.floor(index / TASKS.length) + 1).padStart(3, '0')}`;
    await past.call('schedules.add', {
      name: `${TASKS[index % TASKS.length]} ${host}`,
      cron: `${(index % 2) * 30} ${(index * 7) % 24} * * *`,
      catchUp: index % 4 === 0 ? 'skip' : 'latest',
      job: { cwd, command: index % 9 === 8 ? `echo 'No route to ${host}' >&2; exit 255` : 'true' },
    });
  }
  await past.stayUp(3 * HOUR);
  past.sleep(7 * HOUR);
  await past.stayUp(Date.now() - past.now());
  await past.stop();
}
