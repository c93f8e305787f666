import {
  LIMITS,
  MAX_DURATION_MS,
  onReturn,
  QUEUE_DEFAULTS,
  QUEUE_SETTINGS,
  queueWhen,
} from '@lull/core/internal/contract';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EXTRA_RULES, queueDraftOf, readRules } from './queue-draft.ts';
import type { QueueDraft, StoredSettings } from './queue-draft.ts';
import { planEdit } from './queue-edit.ts';

const { SEED = 20_270_302, TIMES = 1 } = import.meta.env;

const draft = queueDraftOf();
const duration = fc.integer({ min: 1, max: MAX_DURATION_MS });
const anySettings = fc.record<StoredSettings>({
  rate: fc.constantFrom(null, '2/s', '100/1h', '30 per minute', '1/1.5s'),
  when: fc.constantFrom(...queueWhen.options),
  concurrency: fc.integer({ min: 1, max: LIMITS.slots }),
  hours: fc.subarray(['22:00-07:00', 'Mon-Fri 19:00-07:00', 'Sat,Sun', 'Wed,Fri-Mon 00:30-24:00']),
  idleAfterMs: duration,
  ignoreInhibitors: fc.boolean(),
  onReturn: fc.constantFrom(...onReturn.options),
  maxWaitMs: fc.option(duration),
  onAc: fc.boolean(),
  keepAwake: fc.boolean(),
  remote: fc.constantFrom(null, 'redis://nas:6379', 'rediss://me@nas/2'),
  ahead: fc.integer({ min: 1, max: LIMITS.ahead }),
});
const anyQueue = anySettings.filter(({ rate, remote }) => rate === null || remote === null);

test('saving any queue untouched changes nothing, and choosing when it runs changes only that', async () => {
  const property = fc.property(anyQueue, fc.constantFrom(...queueWhen.options), (queue, when) => {
    const { settings, errors } = readRules({ ...queueDraftOf(queue), when });
    expect(errors).toEqual({});
    const { changes } = planEdit(settings, { opened: queue, seen: queue, current: queue });
    expect(changes).toEqual(when === queue.when ? {} : { when });
  });
  await fc.assert(property, { seed: Number(SEED), numRuns: 400 * Number(TIMES) });
});

test('the sentences can set every setting that a queue has', () => {
  const idle: QueueDraft = { ...draft, when: 'idle' };
  const fields = [idle, { ...idle, extras: [...EXTRA_RULES] }].flatMap((each) =>
    Object.keys(readRules(each).settings),
  );
  expect(new Set(fields)).toEqual(new Set(Object.keys(QUEUE_SETTINGS)));
});

test('a rule that is removed is cleared', () => {
  expect(readRules({ ...draft, when: 'idle', address: 'redis://nas' }).settings).toMatchObject({
    hours: [],
    rate: null,
    maxWaitMs: null,
    ignoreInhibitors: false,
    onAc: false,
    keepAwake: false,
    remote: null,
  });
});

test('a part is checked only while it is shown', () => {
  const faulty: QueueDraft = {
    ...draft,
    idleAfter: '0',
    extras: ['maxWait'],
    maxWait: '3',
    limit: 'hours',
    hours: ['weekends', '9-5', ''],
  };
  expect(readRules({ ...faulty, when: 'idle' }).errors).toEqual({
    idleAfter: 'The time must be longer than zero. Give one such as 5 min.',
    maxWait: expect.stringContaining('has no unit') as string,
    'hours-1': expect.stringContaining('"9" is not a time of day') as string,
    'hours-2': 'Give the hours, such as 22:00-07:00.',
  });
  expect(readRules({ ...faulty, when: 'manual' }).errors).toEqual({});
});

test('a rate is read from its two blanks, and is refused beside workers', () => {
  const rated: QueueDraft = { ...draft, extras: ['rate'], rateStarts: '100', ratePeriod: '1 hour 30 min' };
  expect(readRules(rated)).toMatchObject({ settings: { rate: '100/1h30m' } });
  expect(Object.keys(readRules({ ...rated, rateStarts: '0', ratePeriod: '5' }).errors)).toEqual([
    'rateStarts',
    'ratePeriod',
  ]);
  expect(readRules({ ...rated, extras: ['rate', 'remote'], address: 'redis://nas' }).errors).toEqual({
    rateStarts: expect.stringContaining('A remote queue cannot have a rate') as string,
  });
});

test('a remote queue keeps its slots as they were', () => {
  const address = 'redis://:secret@nas:6379';
  const { settings, errors } = readRules({ ...draft, extras: ['remote'], address, slots: 'x', ahead: '50' });
  expect(errors).toEqual({});
  expect(settings).toMatchObject({ remote: address, ahead: 50 });
  expect(settings).not.toHaveProperty('concurrency');
});

test.each(['', 'nas:secret', 'redis://:secret#1@nas', 'redis://:secret%@nas'])(
  'the address "%s" is refused, and not quoted',
  (address) => {
    const { errors } = readRules({ ...draft, extras: ['remote'], address });
    expect(errors.address).toContain('Redis');
    expect(errors.address).not.toContain('secret');
  },
);

test('an edit conflicts only where it would replace a different change that the user has not seen', () => {
  const opened: StoredSettings = QUEUE_DEFAULTS;
  const { settings } = readRules({ ...draft, slots: '2' });
  const plan = (elsewhere: Partial<StoredSettings>, seen: Partial<StoredSettings> = {}): unknown =>
    planEdit(settings, { opened, seen: { ...opened, ...seen }, current: { ...opened, ...elsewhere } });
  const changes = { concurrency: 2 };
  expect(plan({ onAc: true, hours: ['Sat'] })).toEqual({ changes, conflicts: [] });
  expect(plan({ concurrency: 2 })).toEqual({ changes, conflicts: [] });
  expect(plan({ concurrency: 3 })).toEqual({ changes, conflicts: ['Slots'] });
  expect(plan({ concurrency: 3 }, { concurrency: 3 })).toEqual({ changes, conflicts: [] });
  expect(plan({ concurrency: 4 }, { concurrency: 3 })).toEqual({ changes, conflicts: ['Slots'] });
});
