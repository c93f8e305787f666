import { BACKUP_FOUND_DAMAGE, codeOf, describeError, HOUR, MINUTE } from '../../contract/index.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { backUpAndRotate, nextBackupAt } from './backups.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';

const BACKUP = 'backup';
// Delayed so that it does not compete with recovery and catch-up for the disk.
const AFTER_START_MS = MINUTE / 6;

export function startDailyBackup({ catalog, clock, context, timers }: Runtime, home: string): void {
  async function run(): Promise<TimerResult> {
    try {
      const dueAt = nextBackupAt(context, home) ?? clock.now() + 10 * MINUTE;
      if (dueAt > clock.now()) return successResult(0, { type: 'recur', afterMs: dueAt - clock.now() });
      await backUpAndRotate(context, home, 'daily');
      return successResult(1, { type: 'continue' });
    } catch (error) {
      // Each attempt reads the whole catalog, so retries are far apart.
      const next = { type: 'retry', afterMs: HOUR } as const;
      const damaged = codeOf(error) === 'damaged';
      return {
        outcome: 'retryable-failure',
        ...(damaged && { errorCode: BACKUP_FOUND_DAMAGE.code }),
        error: `${damaged ? BACKUP_FOUND_DAMAGE.message : 'The daily backup failed.'} ${describeError(error)}`,
        thrown: error,
        next,
      };
    }
  }
  timers.ensure(BACKUP, run, { initialDelayMs: AFTER_START_MS });
  catalog.onChange((topic) => {
    if (topic === 'settings' || topic === 'backups') timers.request(BACKUP, clock.now());
  });
}
