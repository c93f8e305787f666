import { describeUnwantedText } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { findLikelyCause } from './likely-cause.ts';
import type { Ending } from './likely-cause.ts';
import { OutputLog } from './output-log.ts';

const NOISE = 'removing a temporary file\n'.repeat(5000);

function causeOf(output: string, ending: Partial<Ending>): number | undefined {
  const log = new OutputLog();
  log.append(output);
  return findLikelyCause(log.blocks(), { reason: 'Exit code 1', tail: null, ...ending });
}

test('it is the last place of the line that is quoted beside the reason', () => {
  const output = `Fatal: no key\n${NOISE}  \x1b[31mFatal: no key\x1b[0m\r\nbye\n`;
  expect(causeOf(output, { tail: '  Fatal: no key\nbye' })).toBe(5002);
});

test('it is the quoted line however far up that is, and never another', () => {
  const output = `error: one\nerror: two\n${NOISE}`;
  expect(causeOf(output, { tail: 'error: two\nremoving a temporary file' })).toBe(2);
  expect(causeOf(output, { reason: 'Timed out after 1h', tail: 'removing a temporary file' })).toBe(5002);
  expect(causeOf(output, { tail: 'error: in the cut\nremoving a temporary file' })).toBeUndefined();
});

test('a listed file is not taken for the cause', () => {
  const output = 'Fatal: unable to open config file\nsrc/logs/error.log\n';
  expect(causeOf(output, { tail: output.trim() })).toBe(1);
});

test('an unwanted text and a line that the tail has cut are found', () => {
  const reason = describeUnwantedText('CORRUPT');
  expect(causeOf(`a\npack CORRUPT\n${NOISE}`, { reason, tail: 'pack CORRUPT\nremoving' })).toBe(2);
  const long = `error: ${'x'.repeat(500)}`;
  expect(causeOf(`a\n${long}\nb\n`, { tail: `${long.slice(0, 299)}…\nb` })).toBe(2);
});

test("a hook's lines explain only the hook's failure", () => {
  const output = 'denied\n\n[lull: finally]\ndenied\n';
  expect(causeOf(output, { tail: 'denied' })).toBe(1);
  const reason = 'Its finally hook failed: Exit code 1';
  expect(causeOf(output, { reason, tail: '[lull: finally]\ndenied' })).toBe(4);
});

test('no line is blamed for a failure that the output does not explain', () => {
  expect(causeOf('error\n', { reason: 'dump.sql does not exist', tail: 'error' })).toBeUndefined();
  expect(causeOf('error\n', { tail: null })).toBeUndefined();
});
