import { expect, test } from 'vitest';
import { BLANK_JOB, readJob } from './job-draft.ts';
import type { JobDraft } from './job-draft.ts';

const NOW = Date.parse('2027-03-01T12:00:00Z');
const DEFAULTS = { queue: 'default', priority: 'normal' };

const read = (typed: Partial<JobDraft>): ReturnType<typeof readJob> =>
  readJob({ ...BLANK_JOB, command: 'true', ...typed }, NOW);

test('blank fields are left out, so the engine uses its defaults', () => {
  expect(read({ name: '  ' })).toEqual({ job: { command: 'true', ...DEFAULTS } });
});

test('every option of a command reaches the job', () => {
  const same = {
    name: 'Backup',
    queue: 'idle',
    priority: 'low',
    cwd: '~/work',
    onCrash: 'fail',
    envFile: '~/.env',
    key: 'backup',
    merge: 'keep',
  } as const;
  expect(
    read({
      ...same,
      attempts: '3',
      backoffMs: '90s',
      timeoutMs: '1h',
      env: 'A=b=c\n\nEMPTY=',
      start: 'in',
      delay: '10m',
    }),
  ).toEqual({
    job: {
      ...same,
      command: 'true',
      attempts: 3,
      backoffMs: 90_000,
      timeoutMs: 3_600_000,
      env: { A: 'b=c', EMPTY: '' },
      delayMs: 600_000,
    },
  });
});

test('a request leaves out what was typed for a command', () => {
  const url = 'https://example.com/a';
  expect(
    read({ kind: 'http', cwd: '/tmp', url, method: 'put', headers: 'Referer: http://a:1', body: ' x ' }),
  ).toEqual({
    job: { http: { url, method: 'PUT', headers: [['Referer', 'http://a:1']], body: ' x ' }, ...DEFAULTS },
  });
});

test('only the chosen way to start counts', () => {
  expect(read({ start: 'at', time: '2027-03-02T09:00Z', delay: 'nonsense' })).toEqual({
    job: { command: 'true', runAt: '2027-03-02T09:00:00.000Z', ...DEFAULTS },
  });
});

test.each<[Partial<JobDraft>, keyof JobDraft, string]>([
  [{ command: ' ' }, 'command', 'Give a command'],
  [{ timeoutMs: '10' }, 'timeoutMs', 'has no unit. Write a duration like'],
  [{ backoffMs: '0' }, 'backoffMs', 'longer than zero'],
  [{ attempts: '1.5' }, 'attempts', 'not a whole number'],
  [{ attempts: '10001' }, 'attempts', 'at most 10,000'],
  [{ env: 'A=1\nB' }, 'env', 'Line 2: A variable has no "="'],
  [{ env: 'A B=1' }, 'env', '"A B"'],
  [{ start: 'in' }, 'delay', 'how long to wait'],
  [{ start: 'at', time: '2027-02-30' }, 'time', 'is not a time'],
  [{ kind: 'http', url: 'example.com' }, 'url', 'starts with http://'],
  [{ kind: 'http', url: 'http://a', headers: 'A: 1\nB C: 2' }, 'headers', 'Header 2 must be a header name'],
])('%j is refused by its field', (typed, field, words) => {
  expect(read(typed)).toEqual({ errors: { [field]: expect.stringContaining(words) } });
});

test('all errors are reported at once', () => {
  expect(read({ command: '', timeoutMs: 'soon', start: 'at' })).toEqual({
    errors: { command: expect.any(String), timeoutMs: expect.any(String), time: expect.any(String) },
  });
});
