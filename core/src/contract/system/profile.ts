import { z } from 'zod';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { time } from '../protocol/schemas.ts';

const problem = z.object({
  /** `ended`: the shell did not start, or exited or was replaced before it had read its files. */
  cause: z.enum(['timeout', 'ended', 'syntax']),
  /** The file with the syntax error, if the shell names it. */
  file: z.string().nullable(),
});
export type ProfileProblem = z.infer<typeof problem>;

/** The latest reading of the login shell's profile. It holds no variables, since they may be secrets. */
const profile = z.object({
  /** Null on a system with no login shell. */
  shell: z.string().nullable(),
  readAt: time,
  /** In octal, such as "077". Null if commands get Lull's own. */
  umask: z.string().nullable(),
  /** The files that exist and that make Lull read it again when they change. */
  files: z.array(z.string()),
  /** Null if it was read whole. */
  problem: problem.nullable(),
  /** What jobs get: all of it, a part, an earlier reading, or only the environment that Lull was started with. */
  inUse: z.enum(['whole', 'part', 'earlier', 'none']),
});
export type Profile = z.infer<typeof profile>;

const IN_USE: Record<Profile['inUse'], string> = {
  whole: '',
  part: 'Some of its variables may be missing',
  earlier: 'The variables of an earlier reading are used',
  none: 'None of its variables are set',
};

/** Two sentences, with no final full stop. Null if the profile was read whole. */
export function describeProfileProblem({ shell, problem: found, inUse }: Profile): string | null {
  if (!found) return null;
  const cause = {
    timeout: `${shell} did not answer in time`,
    ended: `${shell} did not start, or ended early`,
    syntax: `${found.file ?? 'one of its files'} has a syntax error`,
  }[found.cause];
  return `The login profile could not be read whole: ${cause}. ${IN_USE[inUse]}`;
}

export const PROFILE_REMEDIES: Record<ProfileProblem['cause'], string> = {
  timeout: 'Look in it for a command that waits, as for input or a network share.',
  ended: 'Check that the shell exists, and that the profile runs no exit or exec when there is no terminal.',
  syntax: 'Open a new terminal to see the error, and correct it.',
};

export const profileMethods = {
  /** It reads the profile only if a job that started now would. */
  'profile.get': { input: nothing, output: profile, reads: ['profile'] },
  /** Reads it again, for the jobs that start from now on. It does not reach workers. */
  'profile.reload': { input: nothing, output: profile, reads: [] },
} satisfies MethodTable;
