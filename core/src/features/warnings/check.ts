import type { JobOptionField, JobSpec } from '../../contract/index.ts';
import type { OwnerRuntime } from '../feature.ts';

/** Words for an option, as its reader knows it. A check never writes a flag or a key itself. */
export interface OptionWords {
  /** Such as `--backoff`, or `"Backoff"` in a form. */
  name: (field: JobOptionField) => string;
  /** Such as `add --shell bash`, or `set "Shell" to bash` in a form. With no value, it turns a switch on. */
  set: (field: JobOptionField, value?: string) => string;
}

/** A pure function of a job that is being saved. It returns a sentence for each warning. */
export type SpecCheck = (spec: JobSpec, words: OptionWords) => string[];

/** A check that reads this machine. It is skipped for a remote queue's job, and a refusal from it is a warning. */
export type MachineCheck = (
  spec: JobSpec,
  words: OptionWords,
  runtime: OwnerRuntime,
) => Promise<string[]> | string[];
