import { expect, test } from 'vitest';
import { createSandbox } from '../../test/world.ts';
import { parseEnvFile, readEnvFile } from './env-file.ts';

const TEXT = `# café\nexport A=one two  # note\n\n\tB = 'lit $A # x'\nC="two\nlines \\"q\\" \\n"\nD=pa#ss=é\nE=\nF= # none`;
const VALUES = { A: 'one two', B: 'lit $A # x', C: 'two\nlines "q" \n', D: 'pa#ss=é', E: '', F: '' };

test.each([
  ['UTF-8', Buffer.from(`${TEXT}\n`)],
  ['no last newline', Buffer.from(TEXT)],
  ['CRLF and a byte-order mark', Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(TEXT, 'latin1')],
])('an env file saved with %s gives the same values', async (_, bytes) => {
  expect(await readEnvFile(createSandbox().write('.env', bytes))).toEqual(VALUES);
});

test.each([
  ['A=1\nhunter2\n', 'Line 2 of the env file .env is not NAME=value.'],
  ['A=1\n\nB="hunter2\n', 'Line 3 of the env file .env opens a quote that is never closed.'],
  ["A='hunter'2", 'Line 1 of the env file .env has text after its closing quote.'],
])('%j is refused by line, without quoting the secret', (text, message) => {
  expect(() => parseEnvFile(text, '.env')).toThrow(expect.objectContaining({ message }));
});

test('UTF-16 with no byte-order mark is refused, not misread', async () => {
  await expect(readEnvFile(createSandbox().write('.env', Buffer.from('A=1', 'utf16le')))).rejects.toThrow(
    'is not text',
  );
});
