import { z } from 'zod';
import { LullError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { listOptions, type OptionEntry, type ValuesOf } from '../options/option-table.ts';
import type { ValueType } from '../options/value-types.ts';
import { atMost } from '../protocol/sizes.ts';

const BATCH_PREFIX = 'batch:';
const USAGE = "a job's id, or batch:NAME";

export const afterTarget = z.union([z.int().min(1), z.string().regex(/^batch:./su)], `must be ${USAGE}`);
/** A job's id, or `batch:NAME` for that batch's pass. */
export type AfterTarget = z.infer<typeof afterTarget>;

export const batchTarget = (name: string): string => `${BATCH_PREFIX}${name}`;
export const batchOfTarget = (target: string): string => target.slice(BATCH_PREFIX.length);

export function describeTarget(target: AfterTarget): string {
  return typeof target === 'number' ? `job ${target}` : `the pass of batch "${batchOfTarget(target)}"`;
}

function parseTargets(text: string): AfterTarget[] {
  const ids = text.split(',').map((part) => Number(/^\s*#?(\d{1,15})\s*$/.exec(part)?.[1]));
  if (ids.every((id) => id >= 1)) return ids;
  if (afterTarget.safeParse(text).success) return [text];
  throw new LullError('invalid', `"${text}" names no job or batch.`, `Give ${USAGE}.`);
}

const TARGETS: ValueType<AfterTarget[]> = {
  shape: 'list',
  schema: z.array(afterTarget).max(...atMost(LIMITS.dependencies, 'items')),
  fileSchema: z.never(),
  unsetBy: 'none',
  parse: parseTargets,
  format: (targets) => targets.map(String),
  describe: (targets) => targets.map(describeTarget).join(', '),
  toFile: (targets) => targets,
};

/** These name things that happen once, so they are no job options: nothing that repeats its jobs can have them. */
export const AFTER_OPTIONS = {
  after: {
    flag: '--after <job>',
    label: 'After',
    help: 'wait until this job, or the pass of batch:NAME, has succeeded',
    type: TARGETS,
  },
  afterEnd: {
    flag: '--after-end <job>',
    label: 'After the end of',
    help: 'wait until this job, or the pass of batch:NAME, has ended in any way',
    type: TARGETS,
  },
} as const satisfies Record<string, OptionEntry>;

export type AfterValues = ValuesOf<typeof AFTER_OPTIONS>;

export const AFTER_OPTION_LIST = listOptions(AFTER_OPTIONS);

/** Why something that repeats its jobs refuses these options, and what to do instead. */
export const AFTER_REFUSALS = {
  schedule: [
    'A schedule cannot wait for one job or pass, since it runs again and again.',
    'To follow another schedule, use the timing "@on success:NAME".',
  ],
  batch: [
    'A batch cannot wait for one job or pass, since it can have many passes.',
    'Add a single job that makes a pass over the batch, and let that job wait.',
  ],
  step: [
    "A workflow's step cannot wait for another job: it follows the step before it.",
    'Put the steps in order, or add the workflow as a single job and let that job wait.',
  ],
} as const;

/** Checks what a program gave. Each list comes back without repeats. */
export function checkAfter(given: {
  [Field in keyof AfterValues]?: AfterTarget | readonly AfterTarget[] | undefined;
}): Record<keyof AfterValues, AfterTarget[]> {
  const check = (field: keyof AfterValues): AfterTarget[] => {
    const { data, error } = TARGETS.schema.safeParse([given[field] ?? []].flat());
    if (data) return [...new Set(data)];
    throw new LullError('invalid', `"${field}" is not valid: ${error.issues[0]?.message}.`, `Give ${USAGE}.`);
  };
  return { after: check('after'), afterEnd: check('afterEnd') };
}

/** For a program that gives them where the types do not allow it. */
export function refuseAfter(options: object | undefined, owner: keyof typeof AFTER_REFUSALS): void {
  const { after, afterEnd }: AfterValues = options ?? {};
  const [message, hint] = AFTER_REFUSALS[owner];
  if ((after ?? afterEnd) !== undefined) throw new LullError('invalid', message, hint);
}
