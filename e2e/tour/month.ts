import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, HOUR, MINUTE, type Input } from '../../core/src/contract/index.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { beginHistory, type History } from '../support/history.ts';

const DAYS = 30;

const QUEUES: Input<'queues.set'>[] = [
  { name: 'backups', keepAwake: true },
  { name: 'downloads', concurrency: 3 },
  { name: 'photos', when: 'manual', concurrency: 2 },
  { name: 'reports', concurrency: 2 },
  { name: 'video-encoding', when: 'idle', onAc: true, hours: ['22:00-07:00'] },
  { name: 'weekend', when: 'manual' },
];

// The file `day` counts the days, so that a command can go differently on each.
const BACK_UP = `n=$(cat day); echo "Scanning $((1200 + n * 40)) files"; echo Saved`;
const PUBLISH = `seq -f 'Rendered page %g' 120; ! grep -qxE '6|17|29|30' day || { echo 'error: upload refused: quota exceeded' >&2; echo 'Cleaning up'; exit 2; }`;
const MIRROR = `[ $(($(cat day) % 5)) -ne 0 ] || { echo '2 files vanished during the copy'; exit 24; }`;

function schedules(cwd: string): Input<'schedules.add'>[] {
  const job = (command: string, queue?: string): Input<'schedules.add'>['job'] => ({ command, cwd, queue });
  return [
    { name: 'Nightly backup', cron: '0 2 * * *', job: job(BACK_UP, 'backups') },
    { name: 'Publish report', cron: '0 7 * * *', job: job(PUBLISH, 'reports') },
    { name: 'Sync notes', cron: '0 */2 * * *', job: job('ls photos | wc -l') },
    { name: 'Check disk space', cron: '0 */4 * * *', catchUp: 'skip', job: job('df -h .') },
    { name: 'Mirror the NAS', cron: '0 3 * * *', job: { ...job(MIRROR, 'backups'), warnExit: [24] } },
    { name: 'Tokyo prices', cron: '0 21 * * 1-5', tz: 'Asia/Tokyo', job: job('date', 'downloads') },
    { name: 'Archive mail', cron: '@every 12h since success', job: job('du -s .') },
    { name: 'Renew certificates', cron: '0 13 * * 1', alertAfterMs: 10 * DAY, job: job('certbot-x renew') },
    { name: 'Index the archive', cron: '@on path:/media/Archive', job: job('du -s /media/Archive') },
    { name: 'Import from the camera', cron: '@on path:/media/Camera', job: job('ls /media/Camera') },
    { name: 'Copy the holiday photographs to the drive in the attic', cron: '0 18 * * 6', job: job('true') },
  ];
}

const RELEASE = `name: Release
steps:
  - run: echo built
  - parallel:
      - wait: approved
      - sleep: 2d
  - run: echo shipped
`;

/** One morning to the next, or to the present. The machine sleeps at night, is off for one weekend, and crashes once. */
async function liveDay(past: History, day: number): Promise<void> {
  const left = (ms: number): number => Math.max(0, Math.min(ms, Date.now() - past.now()));
  const morning = past.now() + DAY;
  if (day === 12 || day === 13) return past.stop(DAY);
  await past.stayUp(left(6 * HOUR));
  await past.call('overview.seen', { through: new Date(past.now()).toISOString() });
  // A run that really took minutes would hold the tour up, so this one is only recorded.
  const activeMs = Math.round((4 + day ** 3 / 2500) * MINUTE);
  await past.endRun('Index the archive', {
    type: 'done',
    activeMs,
    cpuMs: Math.round(activeMs / 3),
    peakBytes: (300 + day * 9) * 2 ** 20,
  });
  if (day === 25) await past.crash(40 * MINUTE);
  if (day % 9 === 4) await past.stop(90 * MINUTE);
  await past.stayUp(left(morning - past.now() - (8 * HOUR + (day % 4) * 25 * MINUTE)));
  // It is left on for one night in five.
  if (day % 5 !== 2) past.sleep(left(morning - past.now()));
  await past.stayUp(left(morning - past.now()));
}

/** A laptop's month. Its commands run in `cwd`. */
export async function liveMonth(sandbox: Sandbox, cwd: string): Promise<void> {
  mkdirSync(join(cwd, 'photos'), { recursive: true });
  for (let photo = 101; photo <= 140; photo += 1)
    writeFileSync(join(cwd, `photos/IMG_0${photo}.raw`), photo % 17 === 0 ? '' : 'raw');
  const firstMorning = new Date(Date.now() - DAYS * DAY).setHours(8, 10, 0, 0);
  const past = beginHistory(sandbox, Date.now() - firstMorning);
  for (const queue of QUEUES) await past.call('queues.set', queue);
  for (const schedule of schedules(cwd)) await past.call('schedules.add', schedule);
  for (let day = 0; Date.now() - past.now() > MINUTE; day += 1) {
    // A night's runs belong to the next day.
    writeFileSync(join(cwd, 'day'), String(Math.min(day + 1, DAYS)));
    if (day === 20) await past.call('schedules.pause', { name: 'Tokyo prices' });
    if (day % 10 === 3) await past.call('backups.create', {});
    await liveDay(past, day);
  }

  // The engine that serves the tour takes up the rest.
  const folder = join(cwd, 'photos');
  const check = 'test -s {} || { echo "not a raw image" >&2; exit 1; }';
  await past.call('batches.start', {
    name: 'Check photos',
    folder,
    job: { command: check, queue: 'default' },
  });
  await past.call('batches.start', {
    name: 'Make previews',
    folder,
    job: { command: 'wc {}', queue: 'photos' },
  });
  await past.call('workflows.start', { text: RELEASE, cwd });
  await past.call('workflows.start', {
    text: 'name: Tidy up\nsteps:\n  - run: ls\n  - run: ls nothing\n',
    cwd,
  });
  await past.call('jobs.add', {
    name: 'Encode the wedding film',
    queue: 'video-encoding',
    command: 'true',
    cwd,
  });
  await past.call('jobs.add', {
    name: 'Fetch the ISO',
    queue: 'downloads',
    command: 'seq 40; sleep 900',
    cwd,
  });
  await past.stop();
}
