// Why a job waited. Where several things held it at once, the order is that of `explainWait`, so that a receipt says
// afterwards what the job said at the time.
import { describeMountWait, describeNeed, type WaitReason } from '../../contract/index.ts';
import { decodeGate, locksOf, type Gate } from '../../queue/gate.ts';
import { PAUSED_BY_USER } from '../../queue/marks.ts';
import { keyOf } from '../needs/probe-cache.ts';
import type { Facts, RunFacts } from './facts.ts';
import type { Terms } from './job-terms.ts';
import {
  cause,
  fill,
  overlapping,
  throughout,
  type Cause,
  type Interval,
  type Layer,
  type Part,
} from './layers.ts';
import { subjectOfLock, WHOLE_RECORD, type Subject, type WaitSpan } from './subjects.ts';

export const UNRECORDED = cause('unrecorded');
export const PAUSED_BY_HAND = cause('paused', PAUSED_BY_USER.words);

const OF_QUEUE: Partial<Record<WaitReason, Cause>> = {
  slot: cause('slot'),
  worker: cause('worker'),
  redis: cause('worker', 'Redis to be reachable'),
  engine: cause('off'),
  drain: cause('drain'),
  lull: cause('lull'),
  hours: cause('hours'),
  rate: cause('rate'),
  power: cause('need', 'mains power'),
  pause: cause('paused', 'the pause of all queues to end'),
  'queue-paused': cause('paused', 'its queue to be resumed'),
};

const FILE_IN_USE = cause('turn', 'another job of its batch');

const OF_BATCH: Partial<Record<WaitReason, Cause>> = {
  'batch-paused': cause('paused', 'its batch to be resumed'),
  need: cause('need', 'its batch to read the new list'),
  turn: FILE_IN_USE,
};

/** `explain` returns nothing for a span that did not hold this job. */
export function spansAs(
  facts: Facts,
  subject: Subject,
  explain: (reason: WaitReason, span: WaitSpan) => (Cause & Partial<Interval>) | undefined,
): Layer {
  return (range) =>
    overlapping(facts.spansOf(subject), range).flatMap((span) => {
      const found = span.cause === 'unrecorded' ? UNRECORDED : explain(span.cause, span);
      return found ? [{ from: span.from, to: span.to, ...found }] : [];
    });
}

export const lostToRestore = (facts: Facts): Layer => spansAs(facts, WHOLE_RECORD, () => undefined);

export function absences({ gaps, presenceFrom }: Facts): Layer {
  return (range) => [
    { from: -Infinity, to: presenceFrom, ...UNRECORDED },
    ...overlapping(gaps, range).map(({ from, to, cause: why }) => ({
      from,
      to,
      ...cause(why === 'asleep' ? 'asleep' : 'off'),
    })),
  ];
}

/** Time is recorded only where the job's queue has a span. */
export function unrecordedTime(facts: Facts, queue: string): Layer {
  const recorded = spansAs(facts, { type: 'queue', name: queue }, () => cause('slot'));
  return (range) => fill(range, [recorded], UNRECORDED).filter(({ kind }) => kind === 'unrecorded');
}

function gateLayers(facts: Facts, gate: Gate): Layer[] {
  const { batch, copy, after, mount, turn, needs = [] } = gate;
  const of = (type: Subject['type'], name: string | number | undefined, what: Cause): Layer[] =>
    name === undefined ? [] : [spansAs(facts, { type, name: String(name) }, () => what)];
  return [
    ...(batch === undefined ? [] : [spansAs(facts, { type: 'batch', name: batch }, (why) => OF_BATCH[why])]),
    ...of('copy', copy, FILE_IN_USE),
    ...(gate.held ? [throughout(cause('paused', 'its workflow to be resumed'))] : []),
    ...(after ? [throughout(cause('after', facts.awaited))] : []),
    ...of('mount', mount, cause('need', describeMountWait(mount ?? ''))),
    ...of('turn', turn, cause('turn')),
    ...needs.flatMap((need) => of('need', keyOf(need), cause('need', describeNeed(need)))),
    ...locksOf(gate).map((lock) =>
      spansAs(facts, subjectOfLock(lock), (_reason, { detail: holder }) =>
        holder !== null && holder === lock.workflowId ? undefined : cause('lock', `the lock "${lock.name}"`),
      ),
    ),
  ];
}

function holdLayers(facts: Facts, { queue: name, runAt, gate: stored }: Terms): Layer[] {
  const gate = decodeGate(stored);
  const queue: Subject = { type: 'queue', name };
  const ifPaused = spansAs(facts, queue, (reason) =>
    reason === 'queue-paused' ? OF_QUEUE[reason] : undefined,
  );
  const ofQueue = spansAs(facts, queue, (reason, { to, detail: maxWaitMs }) =>
    maxWaitMs === null ? OF_QUEUE[reason] : { ...cause('lull'), to: Math.min(to, runAt + maxWaitMs) },
  );
  return [
    unrecordedTime(facts, name),
    ...(gate.paused ? [throughout(PAUSED_BY_HAND)] : []),
    // No rule of its queue holds a job that was started by hand.
    ...(gate.forced ? gateLayers(facts, gate) : [ifPaused, ...gateLayers(facts, gate), ofQueue]),
  ];
}

function whyDelayed(facts: Facts, terms: Terms, previous: RunFacts | undefined): Cause {
  if (terms.backoffUntil !== null) return cause('backoff');
  // A need that flaps holds its job back for a while.
  if (previous?.outcome === 'interrupted') return cause('backoff');
  const isFirst = !previous && terms.runAt === facts.terms[0]?.runAt;
  return cause(isFirst && facts.occurrence !== null ? 'jitter' : 'delay');
}

/** Accounts for a time in which the job had these terms and no run. `previous` is the run before it. */
export function accountForWait(
  facts: Facts,
  range: Interval,
  terms: Terms,
  previous: RunFacts | undefined,
): Part[] {
  const away = [lostToRestore(facts), absences(facts)];
  const ended: Layer = () => [{ from: terms.finishedAt ?? Infinity, to: Infinity, ...cause('ended') }];
  if (facts.isWorkflow && previous?.outcome === 'snoozed')
    return fill(range, [ended, ...away], cause('workflow'));

  // A sleep costs nothing while the job is not to start anyway.
  const delayed: Layer = () => [{ from: -Infinity, to: terms.runAt, ...whyDelayed(facts, terms, previous) }];
  if (facts.hasHandler)
    return fill(range, [ended, delayed, ...away, ...holdLayers(facts, terms)], cause('slot'));

  const { paused, after } = decodeGate(terms.gate);
  const asleep: Layer = (within) => absences(facts)(within).filter(({ kind }) => kind === 'asleep');
  const rest = paused ? PAUSED_BY_HAND : after ? cause('after', facts.awaited) : cause('handler');
  return fill(range, [ended, delayed, asleep], rest);
}
