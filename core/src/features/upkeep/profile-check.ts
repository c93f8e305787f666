import { describeProfileProblem, PROFILE_REMEDIES, type Profile } from '../../contract/index.ts';
import { passed, warning, type CheckResult } from './check-result.ts';

export function checkProfile(profile: Profile): CheckResult | null {
  const { shell, problem } = profile;
  if (problem) return warning(`${describeProfileProblem(profile)}.`, PROFILE_REMEDIES[problem.cause]);
  return shell === null ? null : passed(`The login profile of ${shell} was read whole.`);
}
