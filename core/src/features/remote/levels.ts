import {
  JOB_OPTION_LIST,
  JOB_OPTIONS,
  tryOr,
  type CommandPayload,
  type JobOption,
} from '../../contract/index.ts';

// A worker drops an option that it does not know, and runs the job. So each level of job has its own queue in BullMQ,
// and a worker reads only those up to its own level.

/** The level of the first release, whose heartbeats name none. */
export const FIRST_LEVEL = 1;

type Payload = Partial<CommandPayload> & Record<string, unknown>;

function levelOf({ field }: JobOption): number {
  const entry = JOB_OPTIONS[field];
  return 'workerLevel' in entry ? entry.workerLevel : FIRST_LEVEL;
}

const NEWER_OPTIONS = JOB_OPTION_LIST.filter((option) => levelOf(option) > FIRST_LEVEL);

export const WORKER_LEVEL = Math.max(...JOB_OPTION_LIST.map(levelOf));
export const LEVELS = Array.from({ length: WORKER_LEVEL }, (_, index) => FIRST_LEVEL + index);

/** What a batch puts in a payload, and no option does. */
const OF_BATCHES = [
  { name: 'lists', level: 5, isUsed: ({ line }: Payload) => line !== undefined },
  { name: '{ext} and {reldir}', level: 5, isUsed: ({ file }: Payload) => file?.extended === true },
];

const asksForSomething = (value: unknown): boolean => [value ?? false].flat().some((each) => each !== false);

/** What a worker of this level would drop from a job's payload, each with its name and the level that knows it. */
export function featuresBeyond(level: number, payload: string): { name: string; level: number }[] {
  const values = tryOr(() => JSON.parse(payload) as Payload | null, null) ?? {};
  const options = NEWER_OPTIONS.filter(({ field }) => asksForSomething(values[field]));
  return [
    ...options.map((option) => ({ name: option.key, level: levelOf(option) })),
    ...OF_BATCHES.filter(({ isUsed }) => isUsed(values)),
  ].filter((feature) => feature.level > level);
}

export function levelOfJob(payload: string): number {
  return Math.max(FIRST_LEVEL, ...featuresBeyond(FIRST_LEVEL, payload).map(({ level }) => level));
}
