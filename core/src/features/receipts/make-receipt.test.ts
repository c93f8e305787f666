import { expect, test } from 'vitest';
import { MINUTE, type Receipt } from '../../contract/index.ts';
import { encodeGate } from '../../queue/gate.ts';
import type { Gap } from '../presence/presence.ts';
import type { Facts, RunFacts } from './facts.ts';
import type { Terms } from './job-terms.ts';
import { makeReceipt } from './make-receipt.ts';
import { keyOfSubject, type WaitSpan } from './subjects.ts';

// Times are given in minutes.
const at = (minutes: number): number => minutes * MINUTE;

const gap = (cause: Gap['cause'], from: number, to: number): Gap => ({ cause, from: at(from), to: at(to) });

function span(cause: WaitSpan['cause'], from: number, to: number, detail: number | null = null): WaitSpan {
  return { cause, from: at(from), to: at(to), detail };
}

function run(from: number, to: number, more: Partial<RunFacts> = {}): RunFacts {
  const times = { startedAt: at(from), endedAt: at(to) };
  return { id: 1, ...times, outcome: 'succeeded', activeMs: null, place: 'keeper', ...more };
}

function terms(more: Partial<Terms> = {}): Terms {
  return { until: Infinity, queue: 'q', gate: '', runAt: 0, backoffUntil: null, finishedAt: null, ...more };
}

/** Of a job that was added at 0 to a queue which nothing holds. It is now 100. */
function receiptOf(facts: Partial<Facts>, given: Record<string, WaitSpan[]> = {}): Receipt {
  const spans: typeof given = { 'queue q': [span('slot', 0, Infinity)], ...given };
  return makeReceipt({
    now: at(100),
    createdAt: 0,
    finishedAt: facts.runs?.at(-1)?.endedAt ?? null,
    occurrence: null,
    isWorkflow: false,
    hasHandler: true,
    awaited: null,
    terms: [terms()],
    runs: [],
    gaps: [],
    presenceFrom: -Infinity,
    heartbeatMs: MINUTE / 2,
    spansOf: (subject) => spans[keyOfSubject(subject)] ?? [],
    ...facts,
  });
}

const partsOf = (...given: Parameters<typeof receiptOf>): string =>
  receiptOf(...given)
    .spans.map(({ kind, ms }) => `${kind} ${ms / MINUTE}`)
    .join(', ');

test('a command that its keeper kept running works while Lull is off, for as long as was measured', () => {
  const gaps = [gap('crashed', 10, 50)];
  expect(partsOf({ gaps, runs: [run(0, 60, { activeMs: at(60) })] })).toBe('working 60');
  expect(partsOf({ gaps, runs: [run(0, 60, { activeMs: at(35) })] })).toBe('working 25, off 25, working 10');
});

test('a lost run does not work after Lull last saw it', () => {
  const runs = [run(0, 50, { outcome: 'lost' }), run(50, 60)];
  expect(partsOf({ gaps: [gap('crashed', 10, 50)], runs })).toBe('working 10, off 40, working 10');
});

test('a sleep during a run begins when the work stopped, and not at the last heartbeat', () => {
  const runs = [run(0, 60, { activeMs: at(20.25) })];
  const receipt = receiptOf({ gaps: [gap('asleep', 10, 50)], runs });
  expect(receipt.totals).toEqual({ working: at(20.25), asleep: at(39.75) });
  expect(receipt.summary).toBe(
    'Started on time and took 1h: it worked for 20m 15s; the computer was asleep for 39m 45s.',
  );
});

test('a run that ended after the last heartbeat was not asleep', () => {
  expect(partsOf({ gaps: [gap('asleep', 10, 50)], runs: [run(10, 10.25)] })).toBe('slot 10, working 0.25');
});

test('what a run did not spend working is overhead, unless its pauses are no longer recorded', () => {
  const runs = [run(0, 10, { activeMs: at(7) })];
  expect(partsOf({ runs })).toBe('working 7, overhead 3');
  expect(partsOf({ runs }, { 'run 1': [span('hours', 2, 5)] })).toBe('working 2, paused 3, working 5');
  expect(partsOf({ runs }, { 'queue q': [] })).toBe('working 7, unrecorded 3');
});

test('a worker works while this computer sleeps, and a run that no worker took has not started', () => {
  const gaps = [gap('asleep', 20, 30)];
  const remote = { 'queue q': [span('redis', 0, 4), span('worker', 4, Infinity)] };
  expect(partsOf({ gaps, runs: [run(10, 40, { place: 'worker' })] }, remote)).toBe(
    'worker 4, worker 6, working 30',
  );
  const waiting = run(4, 0, { place: 'outbox', endedAt: null, outcome: null });
  expect(receiptOf({ runs: [waiting] }, remote)).toMatchObject({
    startedAt: null,
    totals: { worker: at(100) },
  });
});

test('a wait with no record is not called a wait for a slot', () => {
  const spans = { 'queue q': [span('slot', 60, Infinity)] };
  expect(partsOf({ gaps: [gap('stopped', 50, 60)] }, spans)).toBe('unrecorded 50, off 10, slot 40');
  expect(partsOf({ presenceFrom: at(30) })).toBe('unrecorded 30, slot 70');
});

test("a library's job waits for its program, whether or not Lull is on", () => {
  const facts = { hasHandler: false, gaps: [gap('stopped', -Infinity, 100)], runs: [run(10, 20)] };
  expect(partsOf(facts, { 'queue q': [] })).toBe('handler 10, working 10');
});

test('jitter, a snooze and a backoff outrank a sleep', () => {
  const facts = {
    occurrence: 0,
    gaps: [gap('asleep', 22, 28), gap('asleep', 33, 45)],
    runs: [run(5, 10, { outcome: 'snoozed' }), run(30, 31, { outcome: 'retried' }), run(45, 46)],
    terms: [
      terms({ until: at(10), runAt: at(5) }),
      terms({ until: at(31), runAt: at(30) }),
      terms({ runAt: at(40), backoffUntil: at(40) }),
    ],
  };
  expect(partsOf(facts)).toBe('jitter 5, working 5, delay 20, working 1, backoff 9, asleep 5, working 1');
});

test('a start that was moved before it came was never due', () => {
  const moved = [terms({ until: at(5), runAt: at(10) }), terms({ runAt: at(90) })];
  expect(partsOf({ terms: moved })).toBe('slot 10');
  expect(receiptOf({ terms: moved, finishedAt: at(20) }).summary).toBe('Ended before it was due.');
});

test('a run that is made up by hand blames only the sleep that made it miss', () => {
  const gaps = [gap('asleep', -5, 10), gap('asleep', 30, 40)];
  const facts = {
    occurrence: 0,
    createdAt: at(60),
    gaps,
    terms: [terms({ runAt: at(60) })],
    runs: [run(60, 61)],
  };
  expect(partsOf(facts)).toBe('asleep 10, not-added 50, working 1');
});

test('a lull holds a job no longer than its longest wait, and not once it is started by hand', () => {
  const spans = { 'queue q': [span('lull', 0, Infinity, at(70))] };
  expect(partsOf({}, spans)).toBe('lull 70, slot 30');
  const forced = [terms({ until: at(20) }), terms({ gate: encodeGate({ forced: true }) })];
  expect(partsOf({ terms: forced }, spans)).toBe('lull 20, slot 80');
});

test('a step does not wait for the lock that its own workflow holds', () => {
  const step = terms({ gate: encodeGate({ workflow: { id: 7, locks: ['repo'] } }) });
  const held = [span('lock', 0, 40, 6), span('lock', 40, Infinity, 7)];
  expect(partsOf({ terms: [step] }, { 'lock 0 repo': held })).toBe('lock 40, slot 60');
});

test('a job that stands for a workflow is in it until it ends, also after a retry', () => {
  const facts = {
    isWorkflow: true,
    finishedAt: at(50),
    runs: [run(0, 0, { outcome: 'snoozed', place: 'engine' })],
    terms: [terms({ until: at(40), finishedAt: at(20) }), terms({ finishedAt: at(50) })],
    gaps: [gap('asleep', 5, 10)],
  };
  expect(partsOf(facts)).toBe('workflow 5, asleep 5, workflow 10, ended 20, workflow 10');
});

test('times that a wrong clock put out of order still add up', () => {
  const runs = [run(50, 60, { outcome: 'retried' }), run(-20, 30, { activeMs: at(50) })];
  expect(partsOf({ runs, finishedAt: at(70) })).toBe('slot 50, working 10, slot 10');
});

test('a wake that was too brief for a heartbeat does not hide the sleep after it', () => {
  const facts = { createdAt: at(20), terms: [terms({ runAt: at(20) })], runs: [run(60, 61)] };
  expect(partsOf({ ...facts, gaps: [gap('asleep', 10, 60)] })).toBe('asleep 40, working 1');
});
