import { describeOptions, JOB_OPTIONS, type ChangesOf } from '../../contract/index.ts';

// Standard input and a body can be megabytes long. --json has all of them.
const LONGEST_VALUE = 500;

/** A line of `show` for each job option that has a value. */
export function optionFields(values: ChangesOf<typeof JOB_OPTIONS>): [label: string, value: string][] {
  return describeOptions(JOB_OPTIONS, values).map(([label, value]) => [label, value.slice(0, LONGEST_VALUE)]);
}
