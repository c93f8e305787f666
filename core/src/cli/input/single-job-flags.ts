import { Option, type Command } from 'commander';
import { mergeRule, type NewJob } from '../../contract/index.ts';
import { duration, time } from './arguments.ts';

export interface SingleJobFlags extends Pick<NewJob, 'paused' | 'key' | 'merge'> {
  in?: number;
  at?: string;
}

export function withStartFlags<C extends Command>(command: C): C {
  return command
    .optionsGroup('When, and how often:')
    .addOption(new Option('--in <duration>', 'start after this long').argParser(duration).conflicts('at'))
    .option('--at <time>', 'start at this time', time);
}

/** The start flags, and those that only a job that is being added has. */
export function withNewJobFlags<C extends Command>(command: C): C {
  return withStartFlags(command)
    .option('--paused', 'hold it until lull job resume or lull job start')
    .option('--key <key>', 'merge with a pending job that has this key')
    .addOption(
      new Option('--merge <how>', 'what to do with that job (default: replace)').choices(mergeRule.options),
    );
}
