import {
  MINUTE,
  SECOND,
  type Receipt,
  type ReceiptKind,
  type ReceiptSpan,
} from '../../../src/contract/index.ts';
import type { Stretch, TrueJob } from './time-model.ts';
import type { UserSimulation } from './user-simulation.ts';

function findFlaw({ dueAt, until, totalMs, lateMs, startedAt, spans, totals }: Receipt): string | undefined {
  let at = dueAt;
  const sums: Receipt['totals'] = {};
  for (const { kind, from, to, ms } of spans) {
    if (from !== at) return `a span begins at ${from}, and the one before it ends at ${at}`;
    if (ms <= 0 || ms !== Date.parse(to) - Date.parse(from)) return `the span from ${from} lasts ${ms} ms`;
    sums[kind] = (sums[kind] ?? 0) + ms;
    at = to;
  }
  if (at !== until) return `its spans end at ${at}, and not at ${until}`;
  if (JSON.stringify(sums) !== JSON.stringify(totals)) return 'its totals are not those of its spans';
  if (Object.values(totals).reduce((sum, ms) => sum + ms, 0) !== totalMs) return 'its totals do not add up';
  return lateMs === Date.parse(startedAt ?? until) - Date.parse(dueAt)
    ? undefined
    : `it is not ${lateMs} ms late`;
}

/** `nearby` lists the stretches from this one until the machine has been awake that long: after it, or before it if negative. */
type Claim = (stretch: Stretch, job: TrueJob, nearby: (ms: number) => Stretch[]) => boolean;

const HEARD_WITHIN_MS = 35 * SECOND;
const NEED_KNOWN_FOR_MS = 3 * MINUTE;

const sharesLock = ({ definition }: TrueJob, locks: string[]): boolean =>
  definition?.locks.some((name) => locks.includes(name)) ?? false;

const isLockedOut: Claim = ({ commands }, job) =>
  commands.some(({ jobId, locks }) => jobId !== job.id && sharesLock(job, locks));

const whileWaiting =
  (claim: Claim): Claim =>
  (stretch, job, nearby) =>
    stretch.hasHost &&
    !stretch.isAsleep &&
    job.state === 'pending' &&
    job.isPausedByUser !== true &&
    claim(stretch, job, nearby);

/** What must really have been so for a receipt to give that cause. */
const CLAIMS: Partial<Record<ReceiptKind, Claim>> = {
  asleep: ({ isAsleep }) => isAsleep,
  // An engine that crashes or cannot write as the machine wakes has not recorded the sleep.
  off: ({ isUp, isAsleep, crashedAt }, _job, nearby) =>
    !isUp ||
    (isAsleep && nearby(HEARD_WITHIN_MS).some((later) => later.crashedAt > crashedAt || later.isTroubled)),
  working: ({ commands, isAsleep, isUp }, { id, definition, state }) => {
    if (!definition || !isUp) return true;
    const command = commands.find(({ jobId }) => jobId === id);
    // A lost run has no measurement, so the `finally` hook that its recovery runs counts as work.
    return !isAsleep && (command ? !command.isPaused : state === 'running' && definition.hasHooks);
  },
  // The fake keeper does not pause a run's flush or last hook.
  paused: ({ commands, stored }, job) =>
    job.isPausedByUser !== false ||
    (job.state === 'running'
      ? commands.some(({ jobId, isPaused, hasWorkLeft }) => jobId === job.id && (isPaused || !hasWorkLeft))
      : stored.pausedQueues.includes(job.queue) || job.isBatchPaused === 1 || job.isStep === 1),
  // A drain that only waits for its hooks claims nothing, and its queue's jobs still say that they wait for a slot.
  slot: whileWaiting(
    (stretch, job, nearby) =>
      [...stretch.stored.fullQueues, ...stretch.drained].includes(job.queue) &&
      !isLockedOut(stretch, job, nearby),
  ),
  // A free lock is kept for an older job that waits for another.
  lock: whileWaiting(
    ({ stored }, job) =>
      sharesLock(job, stored.locks) ||
      [...stored.jobs.values()].some(
        (other) =>
          other !== job && sharesLock(other, stored.locks) && sharesLock(job, other.definition?.locks ?? []),
      ),
  ),
  // A need is not probed again while something else holds its job, and a batch's jobs also need its folder.
  need: whileWaiting(
    (_stretch, { definition, isOfBatch }, nearby) =>
      isOfBatch === 1 ||
      nearby(-NEED_KNOWN_FOR_MS).some(({ missing }) =>
        definition?.needs.some((need) => missing.includes(need)),
      ),
  ),
  lull: whileWaiting(({ isUserThere }, { queue }) => queue === 'idle' && isUserThere),
  hours: whileWaiting(({ closedQueues }, { queue }) => closedQueues.includes(queue)),
  drain: whileWaiting((_stretch, { queue }) => queue === 'manual'),
  backoff: ({ from }, { state, runAt }) => state === 'pending' && runAt > from,
  unrecorded: () => false,
};

/** For how long a span may be wrong. Sleeps and stops are known only by a heartbeat, and a lull begins after 5 s. */
const SLACK_MS: Partial<Record<ReceiptKind, number>> = {
  asleep: HEARD_WITHIN_MS,
  off: HEARD_WITHIN_MS,
  working: 15 * SECOND,
  lull: 8 * SECOND,
};
const USUAL_SLACK_MS = 3 * SECOND;

/** Work that a sleep interrupts is known as an amount, and may be drawn on either side of the sleep. */
function slackOf({ time }: UserSimulation, { kind, from, to }: ReceiptSpan): number {
  const meetsSleep = (stretch: Stretch): boolean =>
    stretch.isAsleep && stretch.from < Date.parse(to) && stretch.to > Date.parse(from);
  return kind === 'working' && time.stretches.some(meetsSleep)
    ? HEARD_WITHIN_MS
    : (SLACK_MS[kind] ?? USUAL_SLACK_MS);
}

function listNearby(stretches: Stretch[], index: number, ms: number): Stretch[] {
  const nearby: Stretch[] = [];
  for (let at = index, awakeMs = 0; awakeMs < Math.abs(ms); at += Math.sign(ms)) {
    const stretch = stretches[at];
    if (!stretch) break;
    nearby.push(stretch);
    if (at !== index && !stretch.isAsleep) awakeMs += stretch.to - stretch.from;
  }
  return nearby;
}

function measureUntrue({ time }: UserSimulation, jobId: number, span: ReceiptSpan): number {
  const [claim, from, to] = [CLAIMS[span.kind], Date.parse(span.from), Date.parse(span.to)];
  if (!claim || from <= time.doubtful.until) return 0;
  let untrueMs = 0;
  for (const [index, stretch] of time.stretches.entries()) {
    const ms = Math.min(to, stretch.to) - Math.max(from, stretch.from);
    const job = ms > 0 && !stretch.isTroubled && stretch.stored.jobs.get(jobId);
    if (job && !claim(stretch, job, (nearMs) => listNearby(time.stretches, index, nearMs))) untrueMs += ms;
  }
  return untrueMs;
}

/** Every receipt adds up, and gives only causes that were really there. */
export async function checkReceipts(simulation: UserSimulation): Promise<void> {
  const { model, observer, time, trace } = simulation;
  for (const { id } of model.jobs) {
    if (trace.failure || observer.payload(id) === '') continue;
    const receipt = await simulation.read('receipts.get', { id });
    const flaw = findFlaw(receipt);
    if (flaw) return trace.fail('a receipt adds up', `In the receipt of job ${id}, ${flaw}.`);
    trace.count('receipts added up');
    if (id <= time.doubtful.jobId || simulation.clockErrorMs !== 0) continue;

    for (const span of receipt.spans) {
      const untrueMs = measureUntrue(simulation, id, span);
      if (untrueMs > slackOf(simulation, span))
        return trace.fail(
          'a receipt gives true causes',
          `Job ${id} has "${span.kind}" from ${span.from} to ${span.to}, which was not so for ${untrueMs} ms.`,
        );
      if (span.kind in CLAIMS && span.ms > USUAL_SLACK_MS) trace.count('causes in receipts checked');
    }
  }
}
