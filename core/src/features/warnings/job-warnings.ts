import {
  describeError,
  isRefusal,
  type JobSpec,
  type LineMessage,
  type OptionNaming,
} from '../../contract/index.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { findQueue } from '../../queue/store/queues.ts';
import type { OwnerRuntime } from '../feature.ts';
import { absentDrives } from './absent-drives.ts';
import type { MachineCheck, SpecCheck } from './check.ts';
import { joinedLocks } from './doubtful-locks.ts';
import { mistypedNeeds, unknownMetering } from './doubtful-needs.ts';
import { impossibleExitCodes, mistypedExpectations, retriesWithOneAttempt } from './doubtful-results.ts';
import { unexpandedHome, unexpandedVariables } from './env-file.ts';
import { hiddenFailures } from './hidden-failures.ts';
import { hookSpecsOf } from './hook-specs.ts';
import { limitsThatCannotHold } from './limits.ts';
import { lookalikes } from './lookalikes.ts';
import { BY_THEN, missingParts } from './missing-parts.ts';
import { OPTION_WORDS } from './option-words.ts';
import { unsetPingVariables } from './ping-variables.ts';
import { bashSyntax, syntaxError } from './shell-syntax.ts';
import { unusedOptions } from './unused-options.ts';
import { unguardedResult, unwrittenResult } from './unwritten-result.ts';

/** The fixes are options that only a command has. */
const inHooks =
  (...checks: SpecCheck[]): SpecCheck =>
  (job, words) =>
    (job.command === undefined ? [] : hookSpecsOf(job)).flatMap(({ field, spec }) =>
      checks.flatMap((check) => check(spec, words)).map((warning) => `${words.name(field)}: ${warning}`),
    );

/** What `shell.check` also finds, at its line. */
export const shellSyntax: SpecCheck = (spec, words) =>
  [syntaxError, bashSyntax, inHooks(syntaxError, bashSyntax)].flatMap((check) => check(spec, words));

const SPEC_CHECKS: SpecCheck[] = [
  hiddenFailures,
  unusedOptions,
  shellSyntax,
  lookalikes,
  inHooks(hiddenFailures, lookalikes),
  mistypedNeeds,
  mistypedExpectations,
  unwrittenResult,
  joinedLocks,
  unexpandedHome,
  retriesWithOneAttempt,
];
const MACHINE_CHECKS: MachineCheck[] = [
  absentDrives,
  unguardedResult,
  missingParts,
  unexpandedVariables,
  unsetPingVariables,
  limitsThatCannotHold,
  impossibleExitCodes,
  unknownMetering,
];

/** What the user should know of a job that is being saved. The steps of a workflow are jobs of their own. */
export async function warnAboutJob(
  runtime: OwnerRuntime,
  spec: JobSpec,
  naming: OptionNaming,
): Promise<string[]> {
  const words = OPTION_WORDS[naming];
  const warnings = SPEC_CHECKS.flatMap((check) => check(spec, words));
  if (findQueue(runtime.context, spec.queue ?? DEFAULT_QUEUE)?.remote) return warnings;
  for (const check of MACHINE_CHECKS) {
    try {
      warnings.push(...(await check(spec, words, runtime)));
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof HungMountError)) throw error;
      warnings.push(describeError(error));
    }
  }
  return warnings;
}

/** A job at a line of a file. */
export interface LocatedJob {
  line: number;
  spec: JobSpec;
}

export async function warnAboutJobs(
  runtime: OwnerRuntime,
  jobs: readonly LocatedJob[],
  naming: OptionNaming,
): Promise<LineMessage[]> {
  const warnings: LineMessage[] = [];
  for (const { line, spec } of jobs)
    for (const message of await warnAboutJob(runtime, spec, naming)) warnings.push({ line, message });
  return warnings;
}

/** A workflow's steps, and the warnings about the keys beside them. */
export interface WorkflowParts {
  jobs: LocatedJob[];
  warnings: LineMessage[];
}

/** Steps often share a folder or a file, so what is missing is said once, at the first step that needs it. */
export async function warnAboutWorkflow(
  runtime: OwnerRuntime,
  { jobs, warnings }: WorkflowParts,
): Promise<LineMessage[]> {
  const said = new Set<string>();
  return [...warnings, ...(await warnAboutJobs(runtime, jobs, 'key'))].filter(
    ({ message }) => !message.endsWith(BY_THEN) || (!said.has(message) && said.add(message)),
  );
}
