import { resolve } from 'node:path';
import {
  describeNeed,
  describeOptions,
  JOB_OPTIONS,
  parseNeed,
  type ChangesOf,
  type JobSpec,
} from '../../contract/index.ts';
import { expandHome } from '../../readers/paths.ts';

// Standard input and a body can be megabytes long. --json has all of them.
const LONGEST_VALUE = 500;

/** A line of `show` for each job option that has a value. */
export function optionFields(values: ChangesOf<typeof JOB_OPTIONS>): [label: string, value: string][] {
  return describeOptions(JOB_OPTIONS, values).map(([label, value]) => [
    label,
    value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value,
  ]);
}

/** The needs of a stored spec whose job runs in `cwd`, in the words that `lull show` has for a job's. */
export function needsInWords(
  spec: Pick<JobSpec, 'needs' | 'while'>,
  cwd = '~',
): Pick<JobSpec, 'needs' | 'while'> {
  const resolvePath = (path: string): string => resolve(expandHome(cwd), expandHome(path));
  const describe = (need: string): string => describeNeed(parseNeed(need, { cwd, resolvePath }));
  return { needs: spec.needs?.map(describe), while: spec.while?.map(describe) };
}
