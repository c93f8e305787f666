import { expect, test } from 'vitest';
import { startWithConfig } from '../../../test/config.ts';

const queue = (hours: string): string => `queues:\n  q:\n    hours: ${hours}\n`;
const schedule = (keys: string): string => `schedules:\n  s:\n    cron: "@daily"\n    ${keys}\n`;

test.each([
  [queue('[Sat,Sun 10:00-18:00]'), /^Queue "q": .* all day on Sat\..*"Sat,Sun 10:00-18:00"/],
  [queue('[Mon, Wed, Fri 10:00-18:00]'), /all day on Mon,Wed\..*"Mon,Wed,Fri 10:00-18:00"/],
  [queue('9:00-5:00'), /^Queue "q": .*Did you mean 09:00-17:00/],
  [schedule('run: "true"\n    needs: "path: /tmp"'), /starts with a space. Did you mean "path:\/tmp"/],
])('%j is accepted with a warning, in a dry run too', async (text, warning) => {
  const { apply } = await startWithConfig();
  for (const dryRun of [true, false])
    expect(await apply(text, { dryRun })).toMatchObject({
      applied: !dryRun,
      warnings: [expect.stringMatching(warning)],
    });
});

test.each([
  '["Sat", Sun 10:00-18:00]',
  '["Sat,Sun 10:00-18:00"]',
  '[Sat,Sun]',
  '[Sat, 22:00-07:00]',
  '\n      - Sat\n      - Sun 10:00-18:00',
])('the hours %j get no warning', async (hours) => {
  const { apply } = await startWithConfig();
  expect(await apply(queue(hours))).toMatchObject({ applied: true, warnings: [] });
});

test.each([
  ['run: x\n    while: [path: /mnt/x]', 'Remove the space after the colon: path:/mnt/x'],
  ['run: x\n    needs: [ac, battery: 40]', 'Remove the space after the colon: battery:40'],
  ['run: [echo, note: done]', 'needs quotes'],
  ['run: x\n    while: /mnt/x', 'Did you mean "path:/mnt/x"?'],
])('%j is refused with its fix', async (keys, hint) => {
  const { apply } = await startWithConfig();
  expect((await apply(schedule(keys))).problems).toEqual([
    { line: expect.any(Number), message: expect.stringContaining(hint) },
  ]);
});
