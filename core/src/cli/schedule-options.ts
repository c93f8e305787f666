import { Option, type Command } from 'commander';
import { catchUp, overlap, type CatchUp, type Overlap, type ScheduleSettings } from '../contract/index.ts';
import { durationOrNone, NONE, unlessNone, positiveDuration, wholeNumber } from './arguments.ts';

export interface ScheduleFlags {
  tz?: string;
  catchUp?: CatchUp;
  window?: number;
  catchUpMax?: number;
  overlap?: Overlap;
  jitter?: number | typeof NONE;
  alertAfter?: number | typeof NONE;
}

export function withScheduleOptions(command: Command): Command {
  return command
    .optionsGroup('Schedule options:')
    .option('--tz <zone>', "pin it to a time zone; with none it follows the machine's")
    .addOption(
      new Option('--catch-up <policy>', 'which late occurrences run (default: latest)').choices(
        catchUp.options,
      ),
    )
    .option('--window <duration>', 'catch up nothing older than this (default: 30d)', positiveDuration)
    .option('--catch-up-max <n>', 'the most that "all" runs (default: 10)', wholeNumber(1))
    .addOption(
      new Option('--overlap <policy>', 'when its last run has not finished').choices(overlap.options),
    )
    .option('--jitter <duration>', 'start each run up to this much later, or none', durationOrNone)
    .option(
      '--alert-after <duration>',
      'call it overdue with no success for this long, or none',
      durationOrNone,
    );
}

export function toSettings(flags: ScheduleFlags): ScheduleSettings {
  return {
    tz: unlessNone(flags.tz),
    catchUp: flags.catchUp,
    windowMs: flags.window,
    catchUpMax: flags.catchUpMax,
    overlap: flags.overlap,
    jitterMs: unlessNone(flags.jitter),
    alertAfterMs: unlessNone(flags.alertAfter),
  };
}
