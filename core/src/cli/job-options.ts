import { Option, type Command } from 'commander';
import { onCrash, PRIORITIES, type JobSpec } from '../contract/index.ts';
import { positiveDuration, repeated, wholeNumber } from './arguments.ts';

export interface JobFlags extends Pick<
  JobSpec,
  'name' | 'queue' | 'priority' | 'attempts' | 'onCrash' | 'cwd' | 'envFile'
> {
  backoff?: number;
  timeout?: number;
  env?: string[];
  needs?: string[];
  batch?: string;
  workflow?: string;
  shell?: string;
  stdin?: string;
  http?: string;
  method?: string;
  header?: string[];
  body?: string;
}

export function withOtherActions(command: Command): Command {
  return command
    .optionsGroup('In place of a command:')
    .option('--batch <name>', 'make another pass over the folder of this batch')
    .option('--workflow <file>', 'start this workflow, as the file is now');
}

export function withCommandOptions(command: Command): Command {
  return command
    .optionsGroup('Job options:')
    .option('--name <name>', 'what to call it in lists')
    .option('--queue <queue>', 'the queue it waits in (default: default)')
    .addOption(new Option('--priority <level>', 'its turn in the queue').choices(PRIORITIES))
    .option('--attempts <n>', 'how often to try (default: 1, or 5 for GET and HEAD)', wholeNumber(1))
    .option(
      '--backoff <duration>',
      'the first wait between attempts, which then doubles (default: 20s)',
      positiveDuration,
    )
    .option(
      '--timeout <duration>',
      'end a run after this long (default: none, or 1m for a request)',
      positiveDuration,
    )
    .addOption(new Option('--on-crash <what>', 'when a crash loses its run').choices(onCrash.options))
    .option('--cwd <folder>', 'where it runs (default: here)')
    .option('--env <name[=value]>', 'set a variable, stored with the job; repeatable', repeated)
    .option('--env-file <file>', 'read variables at each run; never stored, and masked in output')
    .option(
      '--needs <need>',
      'wait for ac, online[:HOST:PORT], path:PATH or check:SHELL-LINE; repeatable',
      repeated,
    )
    .option('--shell <program>', 'the shell for a one-word command (default: /bin/sh)')
    .option('--stdin <text>', "the command's standard input");
}

export function withJobOptions(command: Command): Command {
  return withCommandOptions(command)
    .optionsGroup('A request in place of a command:')
    .option('--http <url>', 'send a request to this address')
    .option('--method <method>', 'GET, or POST with --body, unless given')
    .option('--header <"name: value">', '${NAME} stands for a variable of the env file; repeatable', repeated)
    .option('--body <text>', 'the body to send');
}
