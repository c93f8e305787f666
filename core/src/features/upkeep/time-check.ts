import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SECOND } from '../../contract/index.ts';
import { thisMachine } from '../../platform/machine.ts';
import { Zone } from '../schedules/calendar/zone.ts';
import { warnOfShownTimes } from '../schedules/zone-rules.ts';
import { passed, warning, type CheckResult } from './check-result.ts';

/** Null on a system with no `date`. */
function readSystemTime(): Promise<{ at: number; offsetMs: number; shown: string } | null> {
  return promisify(execFile)('/bin/date', ['+%s %z'], { cwd: '/', timeout: 10 * SECOND }).then(
    ({ stdout }) => {
      const [second = '', shown = ''] = stdout.trim().split(' ');
      const minutes = Number(shown.slice(1, 3)) * 60 + Number(shown.slice(3));
      return {
        at: Number(second) * SECOND,
        offsetMs: (shown.startsWith('-') ? -minutes : minutes) * 60_000,
        shown,
      };
    },
    () => null,
  );
}

export async function checkTime(now: number): Promise<CheckResult> {
  const zone = thisMachine.zone();
  const system = await readSystemTime();
  if (system && system.offsetMs !== Zone.named(zone).offsetMs(system.at))
    return warning(
      `Lull takes the time zone to be ${zone}, but date says that local time is UTC${system.shown}.`,
      'Set TZ, or the link /etc/localtime, to a zone such as Europe/Paris, or give each schedule a zone of its own.',
    );
  const shownWrongly = warnOfShownTimes(zone, now);
  if (shownWrongly) return warning(shownWrongly, "Update whichever is older: Lull, or the system's tzdata.");
  if (!/^[+-]/.test(zone)) return passed(`Schedules follow the time zone ${zone}.`);
  return warning(
    `Lull cannot name the time zone, and uses the offset ${zone} all year.`,
    'Set TZ, or the link /etc/localtime, to a zone such as Europe/Paris.',
  );
}
