import { appendFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox, START } from '../../../test/world.ts';
import { describeLogEntry, formatTime, LIMITS, MINUTE, toIso, type LogEntry } from '../../contract/index.ts';
import { createTestClock, type TestClock } from '../../timers/test-clock.ts';
import { EngineLog, type LogEvent } from './engine-log.ts';
import { listLog, logFile, readAfter } from './reader.ts';

interface Opened {
  home: string;
  clock: TestClock;
  log: EngineLog;
  entries: () => LogEntry[];
  messages: () => string[];
}

function open(home = createSandbox().work): Opened {
  const clock = createTestClock(START);
  const log = new EngineLog(home, clock, {});
  onTestFinished(() => log.close());
  const entries = (): LogEntry[] => readAfter(home, undefined);
  return { home, clock, log, entries, messages: () => entries().map(({ message }) => message) };
}

/** An event of its own kind, which is never counted as a repeat. */
const unique = (message: string): LogEvent => ({ level: 'info', event: message, message });
const fault = (subject: string): LogEvent => ({ level: 'error', event: 'fault', message: subject, subject });

test('an entry is in a private file as soon as it is recorded', () => {
  const { home, log, entries } = open();
  log.record({ level: 'warning', event: 'a.b', message: '100%s "sure"', fields: { job: 3, none: null } });
  expect(entries()).toEqual([
    {
      id: 1,
      time: toIso(START),
      level: 'warning',
      event: 'a.b',
      message: '100%s "sure"',
      pid: process.pid,
      fields: { job: 3 },
    },
  ]);
  expect(statSync(logFile(home)).mode & 0o777).toBe(0o600);
});

test('the files never exceed the limit, and pages of the latest entries have no gap at a rotation', () => {
  const { home, log, entries } = open();
  const bytes = (): number =>
    readdirSync(home).reduce((sum, name) => sum + statSync(join(home, name)).size, 0);
  let most = 0;
  for (let index = 1; index <= 500; index += 1) {
    log.record({ ...unique(String(index)), fields: { filler: 'é'.repeat(5000) } });
    most = Math.max(most, bytes());
  }
  expect(most).toBeLessThanOrEqual(LIMITS.logBytes);
  expect(most).toBeGreaterThan(LIMITS.logBytes * 0.98);
  expect(readdirSync(home)).toEqual(['engine.log', 'engine.log.1']);

  const ids: number[] = [];
  for (let cursor: number | null | undefined; cursor !== null;) {
    const page = listLog(home, { level: 'info', limit: 40, cursor });
    ids.push(...page.items.map(({ id }) => id));
    cursor = page.next;
  }
  expect(ids).toEqual(Array.from(entries(), (_, index) => 500 - index));
  expect(ids.length).toBeGreaterThanOrEqual(98);
});

test('a torn last line is skipped, and ids continue from what another process wrote', () => {
  const { home, log, entries } = open();
  log.record(unique('first'));
  appendFileSync(logFile(home), '{"level":"info","id":2,"mess');
  open(home).log.record(unique('other'));
  log.record(unique('last'));
  expect(entries().map(({ id, message }) => `${id} ${message}`)).toEqual(['1 first', '2 other', '3 last']);
});

test('a repeating fault is written three times, then once in ten minutes with its count, and hides nothing else', () => {
  const { clock, log, entries, messages } = open();
  for (let index = 0; index < 1000; index += 1) log.record(fault('a'));
  log.record(fault('b'));
  clock.jump(10 * MINUTE - 1);
  log.record(fault('a'));
  log.writeDue();
  expect(messages()).toEqual(['a', 'a', 'a', 'b']);
  expect(entries().map((entry) => describeLogEntry(entry))).toEqual([
    'a',
    'a',
    'a Further ones are only counted.',
    'b',
  ]);

  clock.jump(1);
  log.writeDue();
  log.record(fault('a'));
  expect(entries().slice(4)).toMatchObject([
    { message: 'a', repeats: { count: 998, first: toIso(START), last: toIso(START + 10 * MINUTE - 1) } },
  ]);

  const [first, last] = [START, START + 10 * MINUTE - 1].map((at) => formatTime(toIso(at)));
  expect(
    entries()
      .slice(4)
      .map((entry) => describeLogEntry(entry)),
  ).toEqual([`Counted 998 more from ${first} to ${last}. The last: a`]);

  for (let period = 0; period < 2; period += 1) {
    clock.jump(10 * MINUTE);
    log.writeDue();
  }
  log.record(fault('a'));
  expect(
    entries()
      .slice(5)
      .map(({ repeats }) => repeats?.count),
  ).toEqual([1, undefined]);
});

test('beyond twenty subjects an event is only counted, and closing writes the count', () => {
  const { log, entries } = open();
  for (let index = 1; index <= 5000; index += 1) log.record(fault(String(index)));
  expect(entries()).toHaveLength(20);
  expect(entries().filter(({ lastInFull }) => lastInFull)).toMatchObject([{ message: '20' }]);
  log.close();
  expect(entries().slice(20)).toMatchObject([{ message: '5000', repeats: { count: 4980 } }]);
});

test('entries that cannot be written are kept up to a bound, and written once they can be', () => {
  const { home, log, messages } = open();
  mkdirSync(logFile(home));
  for (let index = 1; index <= 203; index += 1) log.record(unique(String(index)));
  rmSync(logFile(home), { recursive: true });
  log.writeDue();
  expect(messages().slice(198)).toEqual([
    '199',
    '200',
    'The log could not be written for a while, and lost 3 entries.',
  ]);
});

test('the log follows a moved data folder, creates no folder, and replaces a deleted file', () => {
  const { home, log, messages } = open();
  log.record(unique('before'));
  renameSync(home, `${home}-moved`);
  log.record(unique('moved'));
  expect(existsSync(home)).toBe(false);
  renameSync(`${home}-moved`, home);
  expect(messages()).toEqual(['before', 'moved']);

  rmSync(logFile(home));
  log.record(unique('after'));
  expect(messages()).toEqual(['after']);

  log.close();
  rmSync(home, { recursive: true });
  log.record(unique('deleted'));
  expect(existsSync(home)).toBe(false);
});
