import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../catalog/settings.ts';
import { LONGEST_COUNT_MS } from '../../features/schedules/plan.ts';
import { LEDGER_KEPT } from '../../features/schedules/prune.ts';
import { TOTAL_CAP_BYTES } from '../../tasks/output/output-sweep.ts';
import { DAY, formatBytes, formatCount, LIMITS, LullError } from '../index.ts';

const used = new Set<string>();
const count = (name: keyof typeof LIMITS): string => (used.add(name), formatCount(LIMITS[name]));
const bytes = (name: keyof typeof LIMITS): string => (used.add(name), formatBytes(LIMITS[name]));
const years = (days: number): number => Math.floor(days / 365);
used.add('durationDays');

const TABLE = [
  [
    'A payload or a carry as JSON, or the payloads of one workflow',
    `${count('payloadLength')} characters`,
    'Refused',
  ],
  ['A `LULL_CARRY` file', bytes('carryFileBytes'), 'Not kept, and the run reports that'],
  [
    "A step's result",
    `${count('resultLength')} characters as JSON, or bytes from a command or request`,
    'The step fails. A request succeeds with no result.',
  ],
  ["A signal's data", `${count('resultLength')} characters`, 'Refused'],
  [
    'The name of a queue, schedule, batch, workflow, step, signal or timer',
    `${count('nameLength')} characters`,
    'Refused',
  ],
  ["A task's kind", `${count('kindLength')} characters`, 'Refused'],
  ["A job's key", `${count('keyLength')} characters`, 'Refused'],
  ["A job's name", `${count('jobNameLength')} characters`, 'Truncated'],
  ["A run's reason, or a note of progress", `${count('reasonLength')} characters`, 'Truncated'],
  [
    'A config, workflow, env file or crontab, also from a pipe',
    bytes('fileBytes'),
    'Refused without reading the rest',
  ],
  [
    "Such a file after expanding its YAML aliases, a config's workflows or each crontab line's variables",
    `${bytes('expandedLength')}, and ${count('values')} keys and values`,
    'Refused',
  ],
  [
    'Nesting of YAML, JSON or a request',
    `${count('nesting')} deep`,
    'Refused. A deeper payload is stored, and shown as text.',
  ],
  [
    'A request to the engine, by socket, window or web',
    `${bytes('requestBytes')}, and ${count('values')} keys and values`,
    'Refused, and the connection stays open',
  ],
  ['An idempotency key', `${count('idempotencyKeyLength')} characters`, 'Refused'],
  [
    'The reply that is kept for such a key',
    `${bytes('keptReplyBytes')}, compressed`,
    'A repeat is told that it was done',
  ],
  [
    'Jobs that are selected one by one, or left out of a selection',
    count('selectedIds'),
    'No more are taken',
  ],
  ['Lines of a crontab', count('crontabLines'), 'Refused'],
  ['A cron expression or other timing', `${count('cronLength')} characters`, 'Refused'],
  ['Timings of a schedule', `${count('otherTimings')} besides the first`, 'Refused'],
  ['Steps of a workflow', `${count('steps')}, nested ${count('stepNesting')} deep`, 'Refused'],
  ['Needs of a job', `${count('needs')}, of ${count('needLength')} characters each`, 'Refused'],
  [
    'Expectations of a job',
    `${count('expectations')}, of ${count('expectationLength')} characters each`,
    'Refused',
  ],
  ['Exit codes in one list', count('exitCodes'), 'Refused'],
  ['Locks of a job or workflow', `${count('locks')}, of ${count('lockLength')} characters each`, 'Refused'],
  [
    'Jobs and passes that one job waits for',
    `${count('dependencies')} for a success, and as many for any ending`,
    'Refused',
  ],
  [
    'Globs of a batch, and its excludes',
    `${count('patterns')}, of ${count('patternLength')} characters each`,
    'Refused',
  ],
  [
    "A batch's list, with its empty and repeated lines",
    `${count('listLines')} lines, and ${bytes('listBytes')}`,
    'Refused without reading the rest',
  ],
  ['A line of a list', `${count('lineLength')} characters`, 'The list is refused'],
  ['A list that is pasted in the console', `${count('expandedLength')} characters`, 'Refused'],
  ['Attempts of a command or request', count('attempts'), 'Refused'],
  ['Slots of a queue', count('slots'), 'Refused'],
  ["Starts in one period of a queue's rate", count('rateStarts'), 'Refused'],
  ['CPU limit of a job', `${count('cpuPercent')}%`, 'Refused'],
  ["Ranges of a queue's hours", count('hours'), 'Refused'],
  ['Jobs that a remote queue hands over ahead', count('ahead'), 'Refused'],
  ['`catchUpMax` of a schedule', count('catchUpRuns'), 'Refused'],
  ['One backfill, or Run now of a missed range', `${count('backfillRuns')} runs`, 'Refused'],
  ['Schedules that one action names', count('bulkSchedules'), 'Refused'],
  [
    'The history of a schedule',
    `${count('historyRuns')} runs, and ${count('historyDays')} days that had one`,
    'The oldest is deleted',
  ],
  ['A duration or a delay', `${years(LIMITS.durationDays)} years`, 'Refused'],
  [
    'Output',
    `${bytes('runOutputBytes')} a run, and ${formatBytes(TOTAL_CAP_BYTES)} in all`,
    'A run keeps its head and tail, and the oldest output is deleted',
  ],
  ["The engine's log", bytes('logBytes'), 'The older half is deleted'],
  [
    'Finished jobs and workflows',
    `${DEFAULT_SETTINGS.keepForMs / DAY} days and ${formatCount(DEFAULT_SETTINGS.keepJobs)}, [unless set](your-data.md#what-is-kept)`,
    'Pruned',
  ],
  ['A missed range', `${years(LONGEST_COUNT_MS / DAY)} years`, 'Its count is marked `atLeast`'],
  [
    'The ledger of a schedule',
    `${formatCount(LEDGER_KEPT.firings)} firings and ${formatCount(LEDGER_KEPT.misses)} ranges`,
    'The totals stay, and nothing older can be backfilled',
  ],
];

test('the manual states every limit as the code has it', () => {
  const page = readFileSync(join(import.meta.dirname, '../../../../docs/guarantees.md'), 'utf8');
  const section = page.split(/^## /m).find((part) => part.startsWith('Limits\n')) ?? '';
  const rows = section
    .split('\n')
    .filter((line) => line.startsWith('|'))
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  expect(rows.slice(2)).toEqual(TABLE);
  expect([...used].sort()).toEqual(Object.keys(LIMITS).sort());
});

test('an error that quotes a huge input keeps what it is about, and why', () => {
  for (const input of ['x'.repeat(1e6), '😀'.repeat(1e5), 'x\n'.repeat(1e5)]) {
    const { message } = new LullError('invalid', `The name "${input}" is too long.`);
    expect([message.length < 1000, message.isWellFormed()]).toEqual([true, true]);
    expect(message).toMatch(/^The name "[^]*" is too long\.$/);
  }
});
