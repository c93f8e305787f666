import { expect, test } from 'vitest';
import {
  flagName,
  JOB_OPTIONS,
  listOptions,
  QUEUE_SETTINGS,
  SCHEDULE_SETTINGS,
  type OptionTable,
} from '../../contract/index.ts';
import { LullCommand } from '../commands/lull-command.ts';
import { withOptionFlags } from './option-flags.ts';

function errorOf(table: OptionTable, ...words: string[]): string {
  let written = '';
  const command = new LullCommand('set')
    .exitOverride()
    .configureOutput({ writeErr: (text) => (written += text) });
  withOptionFlags(command, 'Options:', listOptions(table));
  expect(() => command.parse(words, { from: 'user' })).toThrow('error:');
  return written;
}

test.each<[string, OptionTable, OptionTable]>([
  ['an option of a job', JOB_OPTIONS, QUEUE_SETTINGS],
  ['a setting of a queue', QUEUE_SETTINGS, JOB_OPTIONS],
  ['a setting of a schedule', SCHEDULE_SETTINGS, JOB_OPTIONS],
])('each flag that is %s says so where it does not belong', (what, owner, other) => {
  for (const flag of listOptions(owner).map(flagName)) {
    const error = errorOf(other, `${flag}=secret`);
    expect(error).toContain(`\n${flag} is ${what}.`);
    expect(error).not.toContain('Did you mean');
  }
});

test('a misspelt flag still gets its suggestion, and a command that sets nothing up gets no advice', () => {
  expect(errorOf(QUEUE_SETTINGS, '--huors')).toContain('Did you mean --hours?');
  expect(errorOf({}, '--hours')).toBe("error: unknown option '--hours'\n");
});

test.each([
  ['--hours Mon-Fri 19:00-07:00', "in quotes: --hours 'Mon-Fri 19:00-07:00'"],
  ['--hours 22:00-07:00 12:00-13:00', 'Repeat --hours for each value.'],
  ['--when idle --idle-after 5 min', "in quotes: --idle-after '5 min'"],
  ['--when idle now', 'If a value has spaces, put it in quotes.'],
])('%s is told how to give its words', (line, hint) => {
  expect(errorOf(QUEUE_SETTINGS, ...line.split(' '))).toContain(hint);
});
