import { describeProfileProblem, formatTime, PROFILE_REMEDIES, type Profile } from '../../contract/index.ts';
import { fields } from '../output/printing.ts';
import type { LullCommand } from './lull-command.ts';

function describe(profile: Profile): string {
  const { shell, readAt, umask, files, problem } = profile;
  return fields([
    ['Shell', shell ?? 'This system has no login shell'],
    ['Read', formatTime(readAt)],
    ['Problem', problem && `${describeProfileProblem(profile)}. ${PROFILE_REMEDIES[problem.cause]}`],
    ['Umask', umask],
    ...files.map((file, index): [string, string] => [index === 0 ? 'Files' : '', file]),
  ]);
}

export function registerProfile(program: LullCommand): void {
  const profile = program
    .command('profile')
    .summary("show when your login shell's profile was read, or read it again")
    .description(
      "Show when your login shell's profile was read for jobs, and which files make Lull read it again. It exits 1 if the profile could not be read whole.",
    )
    .option('--reload', 'read it again now')
    .examples('lull profile', 'lull profile --reload');
  profile.handle<{ reload?: boolean }>(async ({ session, options, printResult }) => {
    const found = await session.call(options.reload ? 'profile.reload' : 'profile.get', {});
    printResult(found, () => describe(found));
    if (found.problem) process.exitCode = 1;
  });
}
