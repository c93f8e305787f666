import { expect, test } from 'vitest';
import { describeError } from '../../base/errors.ts';
import { NEEDS, needText } from './need-text.ts';
import { NEED_SYNTAXES } from './need.ts';

function refusalOf(text: string): string {
  try {
    return `Accepted: ${JSON.stringify(NEEDS.parse(text))}`;
  } catch (error) {
    return describeError(error);
  }
}

test.each([
  ['/mnt/backup', 'Did you mean "path:/mnt/backup"?'],
  ['~/My Drive', 'Did you mean "path:~/My Drive"?'],
  ['D:\\Backup', 'Did you mean "path:D:\\Backup"?'],
  ['path=/mnt', 'Did you mean "path:/mnt"?'],
  ['nas.local:445', 'Did you mean "online:nas.local:445"?'],
  ['10G:/mnt', 'Did you mean "free:10G:/mnt"?'],
  ['battery: 40', 'Did you mean "battery:40"?'],
  ['AC', 'Did you mean "ac"?'],
  ['free:10G', 'Write it as free:SIZE:PATH. Give a size'],
  ['online:nas', 'Write it as online:HOST:PORT.'],
  ['ac,online', 'Give each one by itself.'],
  ['ac online', 'Give each one by itself.'],
  ['unmeterd', 'Did you mean "unmetered"? Give ac, '],
  ['wifi', 'Give ac, '],
])('%j is quoted in its refusal, with the fix', (text, hint) => {
  expect(refusalOf(text)).toContain(`There is no need "${text}". ${hint}`);
  expect(needText.safeParse(text).error?.issues[0]?.message).toContain(`, not "${text}"`);
});

test('a keyword without the argument that it must have is told its syntax', () => {
  for (const { usage } of NEED_SYNTAXES.filter((each) => each.argument && !each.usage.startsWith('online')))
    expect(refusalOf(usage.replace(/:.*/, ''))).toContain(`Write it as ${usage}.`);
});
