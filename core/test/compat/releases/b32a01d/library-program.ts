// Uses every export and option of this release's library, and prints what it observed.
import * as lull from '@lull/core';
import { createTestClock, defineSchedule, defineTask, fileSubject, LullError, openEngine, scheduleWorkflow, taskStep } from '@lull/core';
import type * as New from '@lull/core';
import { z } from 'zod';
import type * as Old from './released.js';

// A result may gain fields and codes.
type Widened<T> = T extends string ? string : T extends object ? { [K in keyof T]: Widened<T[K]> } : T;
type Keys<T> = T extends unknown ? keyof T : never;
type Holds<_Claim extends true> = never;
type Fits<A, B> = [A] extends [B] ? true : false;
type HasKeys<Was, Is> = Fits<Keys<Was>, Keys<Is>>;
type Accepts<Was, Is> = HasKeys<Was, Is> extends true ? Fits<Was, Is> : false;
type Returns<Was, Is> = HasKeys<Was, Is> extends true ? Fits<Is, Widened<Was>> : false;
type Same<Was, Is> = Fits<Was, Is> extends true ? Fits<Is, Was> : false;

export type Types = [
  Holds<Accepts<Old.Clock, New.Clock>>,
  Holds<Accepts<Old.DrainOptions, New.DrainOptions>>,
  Holds<Accepts<Old.EngineOptions, New.EngineOptions>>,
  Holds<Accepts<Old.JobOptions, New.JobOptions>>,
  Holds<Accepts<Old.Merge<string, number>, New.Merge<string, number>>>,
  Holds<Accepts<Old.Outcome<number>, New.Outcome<number>>>,
  Holds<Accepts<Old.Progress, New.Progress>>,
  Holds<Accepts<Old.ScheduleDeclaration<string, number>, New.ScheduleDeclaration<string, number>>>,
  Holds<Accepts<Old.Step, New.Step>>,
  Holds<Accepts<Old.Task<string, number>, New.Task<string, number>>>,
  Holds<Accepts<Old.TimerResult, New.TimerResult>>,
  Holds<Accepts<Old.WorkflowDefinition, New.WorkflowDefinition>>,
  Holds<Fits<Old.Handler<string, number, Date>, New.Handler<string, number, Date>>>,
  Holds<Fits<Old.TimerTask, New.TimerTask>>,
  Holds<Fits<Old.ErrorCode, New.ErrorCode>>,
  Holds<Returns<Old.DrainReport, New.DrainReport>>,
  Holds<Returns<Old.Enqueued, New.Enqueued>>,
  Holds<Returns<Old.JobDetail, New.JobDetail>>,
  Holds<Returns<Old.MissedRange, New.MissedRange>>,
  Holds<Returns<Old.PendingJob<string, number>, New.PendingJob<string, number>>>,
  Holds<Returns<Old.Recovery, New.Recovery>>,
  Holds<Returns<Old.RunOneResult, New.RunOneResult>>,
  Holds<Returns<Old.Schedule, New.Schedule>>,
  Holds<Returns<Old.Timer, New.Timer>>,
  Holds<Returns<Old.WorkflowDetail, New.WorkflowDetail>>,
  Holds<Fits<New.JobRun<string, number>, Old.JobRun<string, number>>>,
  Holds<Fits<New.TestClock, Old.TestClock>>,
  Holds<HasKeys<Old.Engine, New.Engine>>,
  Holds<Same<Old.JobState, New.JobState>>,
  Holds<Same<Old.Priority, New.Priority>>,
  Holds<Same<Old.JobDetail['state'], New.JobDetail['state']>>,
  Holds<Same<Old.WorkflowDetail['state'], New.WorkflowDetail['state']>>,
];

const HOUR = 3_600_000;
const seen: Record<string, unknown> = {};
seen.exports = Object.fromEntries(Object.entries(lull).map(([name, value]) => [name, typeof value]));
seen.clocks = [createTestClock(5).now(), createTestClock(new Date(6)).now(), createTestClock().now()];

const time: New.TestClock = createTestClock('2027-03-01T09:20:00Z');
// A user's own clock has these two members and no others.
const clock: New.Clock = { now: () => time.now(), after: (delayMs, callback) => time.after(delayMs, callback) };
const engine: New.Engine = openEngine({ home: 'jobs', clock, tickMs: 15_000, priorities: 'strict', synchronous: 'normal' });

const plain = defineTask({ kind: 'plain', payload: { parse: String } });
const count = defineTask({
  kind: 'count',
  payload: z.object({ to: z.number() }),
  carry: z.number(),
  name: ({ to }) => `count to ${to}`,
  priority: 'high',
  key: () => 'count',
  merge: (pending, { to }) => {
    seen.pending = { ...pending, journal: pending.journal };
    return { type: 'with', payload: { to: pending.payload.to + to }, carry: 1 };
  },
  attempts: 3,
  backoff: { firstMs: 1000, longestMs: 4000, jitter: false },
  leaseMs: 30_000,
  subject: { of: ({ to }) => ({ name: String(to), place: 'here' }), isGone: async () => false },
  onThrow: 'retry',
  onCrash: 'fail',
});
const onFile = defineTask({ kind: 'file', payload: z.string(), subject: fileSubject((path: string) => path), onThrow: 'fail' });

const outcomes: Record<string, () => New.Outcome> = {
  retry: () => ({ type: 'retry', afterMs: 5000, reason: 'later' }),
  abandon: () => ({ type: 'abandon', reason: 'hopeless' }),
  snooze: () => ({ type: 'snooze', until: clock.now() + 99 * HOUR }),
  interrupted: () => ({ type: 'interrupted' }),
};
const runs: unknown[] = [];
engine.handle(plain, (run) => {
  const { jobId, runId, queue, attempt, readyAt, schedule, scheduledFor, workflowId, steps, payload } = run;
  runs.push({ jobId, runId, queue, attempt, readyAt, schedule, scheduledFor, workflowId, steps, payload });
  return outcomes[payload]?.() ?? { type: 'done', output: payload };
});
const counting: New.Handler<{ to: number }, number, number[]> = async (run, carries) => {
  const { payload, carry = 0, signal, saveCarry, progress } = run;
  carries.push(carry);
  signal.throwIfAborted();
  progress({ done: carry, total: payload.to, note: 'counting' });
  saveCarry(carry + 1);
  if (carry < 2) throw new Error('again');
  return { type: 'done', carry: 10 };
};
engine.handle(count, counting, (seen.carries = [] as number[]));

seen.enqueued = [engine.enqueue(count, { to: 1 }), engine.enqueue(count, { to: 2 })];
seen.threw = await engine.runOne({ queue: 'default' });
seen.early = await engine.runOne();
await time.advance(1000);
seen.drained = await engine.drain();
seen.counted = engine.job(1);

engine.setQueue('side', { concurrency: 1, when: 'manual' });
engine.pauseQueue('side');
seen.many = engine.enqueueMany(plain, new Set(['abandon', 'snooze', 'interrupted']), { queue: 'side' });
seen.held = await engine.drain({ queue: 'side' });
engine.resumeQueue('side');
seen.budget = await engine.drain({ queue: 'side', maxJobs: 1, deadline: clock.now() + HOUR, signal: new AbortController().signal });
seen.interrupted = await engine.drain({ queue: 'side' });
seen.defaults = engine.job(2);
seen.control = [engine.cancel(4), engine.cancel(4), engine.retry(2), engine.cancel(2)];

const options: New.JobOptions = { name: 'all', priority: 'low', key: 'k', attempts: 1, backoffMs: 10, onCrash: 'fail' };
const { id } = engine.enqueue(plain, 'retry', { ...options, delayMs: 1000 });
seen.kept = engine.enqueue(plain, 'other', { ...options, merge: 'keep', runAt: clock.now() });
await time.advance(1000);
await engine.drain();
seen.options = engine.job(id);

engine.enqueue(onFile, '/no-such-file');
seen.recovery = await engine.recover();
for (const [name, refused] of Object.entries({
  'no such job': () => engine.job(999),
  'no such queue': () => engine.enqueue(plain, '', { queue: 'nowhere' }),
  // @ts-expect-error A payload's type is still checked.
  'a bad payload': () => engine.enqueue(count, { to: 'ten' }),
  'an own error': () => {
    throw new LullError('conflict', 'Mine.', 'Fix it.', { cause: 1 });
  },
})) {
  try {
    refused();
  } catch (error) {
    if (!(error instanceof LullError)) throw error;
    const code: New.ErrorCode = error.code;
    seen[name] = { name: error.name, code, message: error.message, hint: error.hint };
  }
}

const workflow: New.WorkflowDefinition = {
  name: 'welcome',
  deadlineMs: 48 * HOUR,
  repeatAfterMs: 99 * HOUR,
  steps: [
    taskStep(plain, 'one', { name: 'first', queue: 'default', priority: 'high', attempts: 2, backoffMs: 10, onCrash: 'fail' }),
    { parallel: [{ sleepMs: HOUR }, { steps: [{ sleepUntil: clock.now() + HOUR }, { name: 'gate', signal: 'go', timeoutMs: 5 * HOUR }] }] },
    { task: plain, payload: 'two', options: { priority: 'low' } },
  ],
};
const flow = engine.workflows.start(workflow);
engine.workflows.pause(flow);
engine.workflows.resume(flow);
await engine.drain();
engine.workflows.cancel(flow);
engine.workflows.retry(flow);
seen.asleep = await engine.workflows.tick();
time.jump(HOUR);
seen.woken = await engine.workflows.tick();
engine.workflows.signal(flow, 'go', { by: 'me' });
await engine.drain();
seen.workflow = engine.workflows.get(flow);

const settings = { tz: 'Europe/Paris', catchUp: 'all', windowMs: 9 * HOUR, catchUpMax: 2, overlap: 'queue', jitterMs: null, alertAfterMs: HOUR } as const;
const declarations: New.ScheduleDeclaration[] = [
  defineSchedule({ name: 'hourly', cron: '0 * * * *', task: plain, payload: 'tick', options: { priority: 'low' }, ...settings }),
  scheduleWorkflow({ name: 'flow', cron: '0 * * * *', workflow: { name: 'flow', steps: [taskStep(plain, 'step')] } }),
];
seen.declared = engine.schedules.declare(declarations, 'app');
const missed: New.MissedRange[] = (seen.onMissed = []);
const stopListening = engine.schedules.onMissed((range) => missed.push(range));
seen.notDue = await engine.schedules.tick();
time.jump(4 * HOUR);
seen.due = await engine.schedules.tick();
stopListening();
for (let round = 0; round < 3; round += 1) await engine.drain();
engine.schedules.pause('hourly');
engine.schedules.resume('hourly');
seen.backfilled = await engine.schedules.backfill('hourly', { from: clock.now() - 3 * HOUR, to: clock.now() });
seen.schedules = engine.schedules.list();
seen.missed = engine.schedules.missed({ schedule: 'hourly', limit: 5 });
seen.undeclared = engine.schedules.declare([], 'app');
seen.runs = runs;

const fired: string[] = (seen.fired = []);
const results: New.TimerResult[] = [
  { outcome: 'retryable-failure', error: 'busy', next: { type: 'retry', afterMs: 10 } },
  { outcome: 'success', work: 2, next: { type: 'at', at: clock.now() + 50 } },
  { outcome: 'success', next: { type: 'recur', afterMs: 10 } },
];
const chore: New.TimerTask = () => results.shift() ?? { outcome: 'no-work', next: { type: 'stop' } };
engine.timers.once(10, () => fired.push('once'));
const interval: string = engine.timers.interval(40, () => fired.push('interval'));
seen.ensured = [
  engine.timers.ensure('chore', chore, { initialDelayMs: 5, first: async () => ({ outcome: 'success', next: { type: 'continue' } }) }),
  engine.timers.ensure('chore', chore),
];
await time.advance(100);
seen.cancelled = engine.timers.cancel(interval);
engine.timers.request('chore', clock.now() + 10);
engine.timers.postpone('chore', clock.now() + 20);
seen.timers = engine.timers.list().filter((timer: New.Timer) => timer.label === 'chore');

seen.pruned = await engine.prune({ maxAgeMs: HOUR, maxJobs: 1000 });
await engine.close({ interrupt: true });

const real = openEngine({ home: 'real' });
real.handle(plain, () => {});
real.enqueue(plain, 'now');
seen.realClock = await real.drain();
await real.close();
console.log(JSON.stringify(seen));
