import { expect, test } from 'vitest';
import { listConflicts } from './edit-conflicts.ts';
import { readEdit, scheduleDraftOf } from './schedule-draft.ts';
import type { ScheduleDraft, Stored } from './schedule-draft.ts';

const job = { command: 'old', timeoutMs: 60_000 };
const opened: Stored = { name: 's', cron: '0 2 * * *', queue: 'default', settings: {}, job };

function save(typed: Partial<ScheduleDraft>, elsewhere: Partial<Stored>) {
  const current = { ...opened, ...elsewhere };
  const read = readEdit(opened, { ...scheduleDraftOf(opened), ...typed }, current);
  if ('errors' in read) throw new Error(JSON.stringify(read.errors));
  return { ...read.input, conflicts: listConflicts(opened, current, read.input) };
}

test('an edit keeps what was changed elsewhere in other fields', () => {
  const elsewhere = {
    cron: '@daily',
    settings: { jitterMs: 5 },
    job: { ...job, command: 'new', attempts: 3 },
  };
  expect(save({ timeoutMs: '5m' }, elsewhere)).toEqual({
    name: 's',
    job: { command: 'new', attempts: 3, timeoutMs: 300_000 },
    conflicts: [],
  });
});

test('a field that was changed in both places is a conflict, unless both gave it the same value', () => {
  const elsewhere = { settings: { jitterMs: 5000 }, job: { command: 'theirs', timeoutMs: 300_000 } };
  expect(save({ command: 'mine', jitterMs: '9s', timeoutMs: '5m' }, elsewhere).conflicts).toEqual([
    'What it runs',
    'Jitter',
  ]);
});
