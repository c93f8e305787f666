import type { Command } from 'commander';
import { JOB_OPTION_LIST } from '../../contract/index.ts';
import { withOptionFlags, type Flags } from './option-flags.ts';

/** The flags that `toJobSpec` reads by name. It reads the others through the table. */
export type JobFlags = Flags & { http?: string; batch?: string; workflow?: string; env?: string[] };

export function withCommandOptions<C extends Command>(command: C): C {
  const options = JOB_OPTION_LIST.filter(({ actions }) => actions.command === 'uses');
  return withOptionFlags(command, 'Job options:', options);
}

export function withRequestOptions<C extends Command>(command: C): C {
  const heading = 'A request in place of a command:';
  const options = JOB_OPTION_LIST.filter(({ actions }) => actions.command !== 'uses');
  command.optionsGroup(heading).option('--http <url>', 'send a request to this address');
  return withOptionFlags(command, heading, options);
}

/** The flags for every action, and the options of each. */
export function withJobOptions<C extends Command>(command: C): C {
  return withRequestOptions(withCommandOptions(command))
    .optionsGroup('In place of a command:')
    .option('--batch <name>', 'make another pass over the folder or list of this batch')
    .option('--workflow <file>', 'start this workflow, as the file is now');
}
