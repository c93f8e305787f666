// The names and ids that the data folder holds, and where on a command line each kind is meant.
import {
  MAX_PAGE,
  RETRYABLE_STATES,
  UNFINISHED_STATES,
  type Call,
  type JobState,
} from '../../contract/index.ts';

export type Candidate = [value: string, description: string];
/** `typed` is the start of the wanted name. */
export type Names = (call: Call, typed: string) => Promise<Candidate[]>;

/** Ids say little, so only the newest are offered. */
const IDS_OFFERED = 30;

const queues: Names = async (call) => (await call('queues.list', {})).map(({ name }) => [name, '']);
const channels: Names = async (call) => (await call('notices.channels', {})).map(({ name }) => [name, '']);

const schedules: Names = async (call, search) =>
  (await call('schedules.list', { search, limit: MAX_PAGE })).items.map(({ name, cron }) => [name, cron]);

const batches: Names = async (call, search) =>
  (await call('batches.list', { search, limit: MAX_PAGE })).items.map(({ name }) => [name, '']);

function newest<Item extends { id: number }>(
  items: Item[],
  typed: string,
  describe: (item: Item) => string,
): Candidate[] {
  const matching = items.filter(({ id }) => String(id).startsWith(typed));
  return matching.slice(0, IDS_OFFERED).map((item) => [String(item.id), describe(item)]);
}

const workflows: Names = async (call, typed) =>
  newest(
    (await call('workflows.list', { limit: MAX_PAGE })).items,
    typed,
    ({ name, state }) => `${state}: ${name}`,
  );

const misses: Names = async (call, typed) =>
  newest(
    (await call('missed.list', { open: true, limit: MAX_PAGE })).items,
    typed,
    ({ schedule }) => schedule,
  );

const jobs =
  (...states: JobState[]): Names =>
  async (call, typed) =>
    newest(
      (await call('jobs.list', { states, limit: MAX_PAGE })).items,
      typed,
      ({ name, state }) => `${state}: ${name}`,
    );

const unfinishedJobs = jobs(...UNFINISHED_STATES);

const jobsAndBatches: Names = async (call, typed) => [
  ...(await unfinishedJobs(call, typed)),
  ...(await batches(call, typed.slice('batch:'.length))).map(([name]): Candidate => [`batch:${name}`, '']),
];

/** By the command's words and the option or operand, as its usage has them. The first that matches applies. */
const NAMES: [RegExp, Names | null][] = [
  [/^(schedule|notices) add <name>$/, null],
  [/ --queue$|^queue \w+ <name>$/, queues],
  [/ --schedule$|^schedule \w+ <(name|old)>$/, schedules],
  [/ --batch$|^batch \w+ <name>$|^each --name$/, batches],
  [/^notices \w+ <name>$/, channels],
  [/^wait --workflow$|^workflow \w+ <id>$/, workflows],
  [/^missed \w+ <id>$/, misses],
  [/ --after(-end)?$/, jobsAndBatches],
  [/^(edit|job (front|start)) <job>$/, jobs('pending')],
  [/^(wait|cancel|job \w+) <job>$/, unfinishedJobs],
  [/^retry <job>$/, jobs(...RETRYABLE_STATES)],
  [/^dismiss <job>$/, jobs('failed')],
  [/ <job>$/, jobs()],
];

/** `place` is such as `batch show <name>` or `add --queue`. */
export function namesFor(place: string): Names | null {
  return NAMES.find(([pattern]) => pattern.test(place))?.[1] ?? null;
}
