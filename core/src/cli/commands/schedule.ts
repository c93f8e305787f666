import { Option } from 'commander';
import {
  DAY,
  describeWaitingJobs,
  formatTime,
  JOB_OPTIONS,
  listOptions,
  LullError,
  parseEndTime,
  parseTime,
  SCHEDULE_SETTINGS,
  scheduleHealthName,
  scheduleSort,
  toIso,
  type ScheduleFilter,
  type ScheduleSort,
} from '../../contract/index.ts';
import { repeated, time, timeText, wholeNumber } from '../input/arguments.ts';
import { withJobOptions, type JobFlags } from '../input/job-options.ts';
import { commandWords, toJobSpec } from '../input/job-spec.ts';
import { readPages, type ListOptions } from '../input/listing.ts';
import { readOptionFlags, readUnset, withOptionFlags, withUnset } from '../input/option-flags.ts';
import { printNote, printWarnings } from '../output/printing.ts';
import {
  describeDryBackfill,
  describeNext,
  describeRunsAdded,
  describeSchedule,
  scheduleTable,
} from '../output/schedule-text.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';
import { registerActions } from './schedule-actions.ts';
import { registerHistory } from './schedule-history.ts';
import { registerImport } from './schedule-import.ts';
import { registerRehearse } from './schedule-rehearse.ts';
import { registerStarter } from './schedule-starter.ts';

function withScheduleOptions(command: LullCommand): LullCommand {
  return withJobOptions(withOptionFlags(command, 'Schedule options:', listOptions(SCHEDULE_SETTINGS)));
}

function registerAddAndEdit(schedule: LullCommand, argv: string[]): void {
  const add = schedule
    .command('add')
    .description('add a schedule; it starts from now, with no runs for earlier times')
    .usage('<name> <cron> [options] -- <command...>')
    .argument('<name>')
    .argument(
      '<cron>',
      'its timing, in quotes: "30 2 * * mon-fri", @daily, "@every 90m", "@every 6h since success" or "@on wake"',
    )
    .argument('[command...]');
  withScheduleOptions(add).examples(
    'lull schedule add photos @daily --batch Photos',
    'lull schedule add backup "0 2 * * *" --alert-after 48h -- restic backup work',
    'lull schedule add usb "@every 6h since success" --or "@on path:/mnt/usb" --min-gap 1h -- ./backup.sh',
    'lull schedule add prune "@on success:backup" --min-gap 7d -- restic prune',
    `lull schedule add report "0 7 * * mon-fri" --catch-up all -- './report.sh "$LULL_SCHEDULED_FOR"'`,
  );
  add.handle<JobFlags>(async ({ session, args: [name = '', cron = '', ...rest], options, printResult }) => {
    if (/^@(every|on)$/i.test(cron) && rest.length > 0) {
      const hint = 'Put it in quotes, as in "@every 90m" or "@on wake".';
      throw new LullError('invalid', 'The timing arrived as several words.', hint);
    }
    if (!/^@|\s/.test(cron) && rest.length > 3) {
      throw new LullError(
        'invalid',
        'The cron expression arrived as several words.',
        'Put it in quotes, as in "0 2 * * *".',
      );
    }
    const settings = readOptionFlags(SCHEDULE_SETTINGS, options);
    const job = await toJobSpec(options, commandWords(argv, rest, 'lull schedule add hello @hourly'));
    const added = await session.call('schedules.add', { name, cron, job, ...settings });
    printResult(added, () => `Added schedule "${name}". ${describeNext(added)}`);
    printWarnings(added.warnings);
    if (settings.catchUpMax !== undefined && added.catchUp !== 'all')
      printNote('--catch-up-max has no effect without --catch-up all.');
    noteIfNoEngine(session);
  });

  const edit = schedule
    .command('edit')
    .description('change what is given, and keep the rest')
    .usage('<name> [options] [-- <command...>]')
    .argument('<name>')
    .argument('[command...]')
    .option('--cron <cron>', 'a new first timing; --or replaces the others');
  withScheduleOptions(withUnset(edit)).examples(
    'lull schedule edit backup --cron "0 3 * * *"',
    'lull schedule edit backup --or "@on wake" --or "@on ac"',
    'lull schedule edit backup --tz none',
    'lull schedule edit backup --unset timeout --unset env-file',
  );
  edit.handle<JobFlags & { cron?: string }>(
    async ({ session, args: [name = '', ...rest], options, printResult }) => {
      if (options.unset && rest.length > 0 && !argv.includes('--'))
        throw new LullError('invalid', '--unset takes one option.', `Repeat it for each: --unset ${rest[0]}`);
      const words = commandWords(argv, rest, 'lull schedule edit hello');
      if (Object.keys(options).length + words.length === 0) {
        const hint = 'For the options: lull schedule edit --help';
        throw new LullError('invalid', 'There is nothing to change.', hint);
      }
      const unset = readUnset(options, SCHEDULE_SETTINGS, JOB_OPTIONS);
      const settings = readOptionFlags(SCHEDULE_SETTINGS, options, { unset });
      const scheduleKeys = ['cron', 'unset', ...listOptions(SCHEDULE_SETTINGS).map(({ key }) => key)];
      const changesJob =
        words.length > 0 ||
        unset.some((field) => field in JOB_OPTIONS) ||
        Object.keys(options).some((key) => !scheduleKeys.includes(key));
      const stored = changesJob && ((await session.call('schedules.get', { name })).job ?? {});
      const job = stored ? await toJobSpec(options, words, { stored, unset }) : undefined;
      const edited = await session.call('schedules.edit', { name, cron: options.cron, job, ...settings });
      printResult(edited, () => `Changed schedule "${name}". ${describeNext(edited)}`);
      if (job && !job.cwd && unset.includes('cwd')) printNote('It now runs in your home folder.');
      if (edited.waitingJobs > 0) printNote(describeWaitingJobs('update', edited.waitingJobs));
      printWarnings(edited.warnings);
    },
  );
}

function registerByName(schedule: LullCommand): void {
  const named = schedule.verbsOn('<name>', 'backup');

  const show = named('show', 'show a schedule, its policies and its next runs');
  show.handle(async ({ session, args: [name = ''], printResult }) => {
    const found = await session.call('schedules.get', { name });
    printResult(found, () => describeSchedule(found));
  });
  const rename = schedule
    .command('rename')
    .description('give it another name; it keeps its history, and what refers to it follows')
    .argument('<old>')
    .argument('<new>')
    .examples('lull schedule rename backup home-backup');
  rename.handle(async ({ session, args: [name = '', to = ''], printResult }) => {
    const renamed = await session.call('schedules.rename', { name, to });
    printResult(renamed, () => `Renamed schedule "${name}" to "${to}".`);
    printWarnings(renamed.warnings);
  });
}

function registerTimes(schedule: LullCommand): void {
  const next = schedule
    .command('next')
    .description('print the next times of a timing')
    .argument('<cron>')
    .option('--or <timing>', 'another timing; repeatable', repeated)
    .option('--tz <zone>', "read it in this zone (default: the machine's)")
    .option('--after <time>', 'count from this time (default: now)', time)
    .option('--count <n>', 'how many times to print', wholeNumber(1), 5)
    .examples('lull schedule next "30 2 * * *" --tz Europe/Paris --count 3');
  next.handle<{ or?: string[]; tz?: string; after?: string; count: number }>(
    async ({ session, args: [cron = ''], options, printResult }) => {
      const preview = await session.call('schedules.preview', { cron, ...options });
      printResult(preview.next, () =>
        [
          `${preview.timing} (${preview.zone})`,
          ...preview.next.map((at) => formatTime(at, preview.zone, { named: false })),
        ].join('\n'),
      );
      printWarnings(preview.warnings);
    },
  );

  const backfill = schedule
    .command('backfill')
    .description(
      'give each past occurrence a run of its own, unless it has one that succeeded or is unfinished',
    )
    .argument('<name>')
    .requiredOption(
      '--from <time>',
      "the start of the period, inclusive, in the schedule's time zone",
      timeText,
    )
    .requiredOption(
      '--to <time>',
      'the end of the period, inclusive; a date alone means its whole day',
      timeText,
    )
    .option('--dry-run', 'only list them')
    .examples('lull schedule backfill report --from 2027-03-01 --to 2027-03-07');
  backfill.handle<{ from: string; to: string; dryRun?: boolean }>(
    async ({ session, args: [name = ''], options, printResult }) => {
      const { zone } = await session.call('schedules.get', { name });
      // A time with no date means its most recent occurrence.
      const dayAgo = Date.now() - DAY;
      const from = toIso(parseTime(options.from, dayAgo, zone));
      const to = toIso(parseEndTime(options.to, dayAgo, zone));
      const result = await session.call('schedules.backfill', { name, ...options, from, to });
      printResult(result, () => (options.dryRun ? describeDryBackfill(result) : describeRunsAdded(result)));
      printWarnings(result.warnings);
      if (result.added > 0 && !options.dryRun) noteIfNoEngine(session);
    },
  );
}

export function registerSchedule(program: LullCommand, argv: string[]): void {
  const schedule = program
    .command('schedule')
    .description('add, change, import and backfill schedules')
    .examples(
      'lull schedule add backup "0 2 * * *" -- restic backup work',
      'crontab -l | lull schedule import -',
    );

  const list = schedule
    .command('list')
    .description('list the schedules')
    .option('--search <text>', 'only those with this text in their name or in what they run')
    .addOption(
      new Option('--health <health...>', 'only those with one of these').choices(scheduleHealthName.options),
    )
    .addOption(
      new Option(
        '--sort <order>',
        'the worst, soonest, longest or most slowed first, or by name (default: oldest first)',
      ).choices(scheduleSort.options),
    )
    .limitOptions()
    .examples(
      'lull schedule list',
      'lull schedule list --health failed overdue',
      'lull schedule list --sort slowdown',
    );
  list.handle<ListOptions & ScheduleFilter & { sort?: ScheduleSort }>(
    async ({ session, options, printResult }) => {
      const { search, health, sort } = options;
      const found = await readPages(options, (paging) =>
        session.call('schedules.list', { search, health, sort, ...paging }),
      );
      const none =
        search || health ? 'No schedule matches.' : 'No schedules yet. To add one: lull schedule add --help';
      printResult(found, () => (found.length > 0 ? scheduleTable(found) : none));
      if (found.some(({ state }) => state === 'active')) noteIfNoEngine(session);
    },
  );
  registerAddAndEdit(schedule, argv);
  registerByName(schedule);
  registerHistory(schedule);
  registerActions(schedule);
  registerTimes(schedule);
  registerRehearse(schedule);
  registerImport(schedule);
  registerStarter(schedule);
}
