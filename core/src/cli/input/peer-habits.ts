// What a user of pueue types from habit, and Lull's word for it.
import type { Command } from 'commander';

const COMMANDS = new Map(
  Object.entries({
    restart: 'lull retry JOB, or lull copy JOB for a new job',
    start: 'lull job start JOB, or lull serve to start an engine',
    kill: 'lull cancel JOB',
    remove: 'lull cancel JOB',
    reset: 'lull cancel --all',
    follow: 'lull logs JOB --follow',
    clean: 'lull dismiss. Finished jobs are pruned by themselves',
    stash: 'lull job pause JOB',
    enqueue: 'lull job resume JOB',
    switch: 'lull job front JOB',
    front: 'lull job front JOB',
    group: 'lull queue list, or lull queue set NAME',
    parallel: 'lull queue set NAME --concurrency N',
    shutdown: 'lull stop',
    completions: 'lull completion SHELL',
  }),
);

const FLAGS = new Map(
  Object.entries({
    '-g': '--queue',
    '--group': '--queue',
    '--label': '--name',
    '--working-directory': '--cwd',
    '--stashed': '--paused',
    '--print-task-id': '--print-id',
    '--delay': '--in',
    '--lines': '--tail',
    '--all-failed': '--failed',
  }),
);

export function explainUnknownCommand(name: string): string | undefined {
  const instead = COMMANDS.get(name);
  return instead && `You may mean: ${instead}.`;
}

export function explainUnknownFlag(command: Command, given: string): string | undefined {
  const instead = FLAGS.get(given.replace(/=.*/s, ''));
  if (command.name() === 'each' && /^(?:-[jP]\d*|--(?:jobs|max-procs)(?:=.*)?)$/.test(given))
    return 'How many jobs run at once is a setting of a queue. Set it with lull queue set NAME --concurrency N, and give the batch --queue NAME.';
  const isFirst = command.args[0] === given;
  const takesCommand = command.registeredArguments[0]?.name() === 'command';
  if (takesCommand && !isFirst && !given.startsWith('--'))
    return `If it is an option of your command, put -- before that: lull ${command.name()} -- COMMAND`;
  return command.options.some(({ long }) => instead && long === instead)
    ? `Did you mean ${instead}?`
    : undefined;
}

/** `lull pause` and `lull resume` are about all of Lull. */
export function explainJobGiven(command: Command): string | undefined {
  const isOfLull = command.parent?.parent === null && ['pause', 'resume'].includes(command.name());
  return isOfLull
    ? `For one job: lull job ${command.name()} JOB. For a queue: lull queue ${command.name()} NAME`
    : undefined;
}
