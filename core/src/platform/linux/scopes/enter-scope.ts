import type { ProcessStart } from '../../base/process-start.ts';

export const ENV = '/usr/bin/env';

/** Chromium gives its pages this much. With less, the kernel would end Lull's window rather than a job of a few GB. */
export const OOM_SCORE = 300;

const ENTER_THEN_RUN = `{
  echo $$ > "$1/cgroup.procs"
  read score < /proc/self/oom_score_adj && [ "$score" -lt ${OOM_SCORE} ] && echo ${OOM_SCORE} > /proc/self/oom_score_adj
} 2> /dev/null
shift
exec "$@"`;

/**
 * Wraps a start so that the process moves itself into a cgroup, and only then becomes the command. It cannot report
 * why a program does not start, so use it only for one that will.
 */
export function enterScope(start: ProcessStart, folder: string): ProcessStart {
  // A shell drops some variables and adds others, and any user can read arguments. So each `NAME=value` is the value
  // of a numbered variable, which `env -S` expands before it clears the environment.
  const entries = Object.entries(start.env);
  const packed = entries.map(([name, value], index): [string, string] => [`V${index}`, `${name}=${value}`]);
  const unpack = ['-i --', ...packed.map(([name]) => `\${${name}}`)].join(' ');
  // A recovery finds a run's processes by these.
  const markers = entries.filter(([name]) => name === 'LULL_RUN' || name === 'LULL_CARRY');
  // env would take such a program for one more variable.
  const program = start.program.includes('=')
    ? ['/usr/bin/nice', '-n0', '--', start.program]
    : [start.program];
  return {
    ...start,
    program: '/bin/sh',
    args: ['-c', ENTER_THEN_RUN, 'lull', folder, ENV, '-S', unpack, ...program, ...start.args],
    env: Object.fromEntries([...packed, ...markers]),
  };
}
