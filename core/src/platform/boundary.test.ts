import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const SOURCE = join(import.meta.dirname, '..');
const SYSTEM_SPECIFIC = new RegExp(
  [
    /\bprocess\.platform\b|\bos\.(platform|type)\(|\{[^}]*\bplatform\b[^}]*\} from 'node:(os|process)'/,
    /['"`]\/(proc|sys|dev)\b|['"`](win32|darwin|linux)['"`]/,
    /\b(systemctl|journalctl|loginctl|launchctl|systemd-inhibit|caffeinate|taskkill|powershell|mkfifo|cmd\.exe)\b/,
    /\/platform\/(linux|darwin|windows|posix)\//,
  ]
    .map(({ source }) => source)
    .join('|'),
);

function isSystemSpecific(line: string): boolean {
  return !/^\s*(\/\/|\/?\*)/.test(line) && SYSTEM_SPECIFIC.test(line);
}

function findSystemSpecific(include: (file: string) => boolean): string[] {
  return readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /(?<!\.test)\.ts$/.test(file) && include(file))
    .filter((file) => readFileSync(join(SOURCE, file), 'utf8').split('\n').some(isSystemSpecific));
}

test.each([
  ["if (process.platform === 'x') return;", true],
  ["import { homedir, platform } from 'node:os';", true],
  ['readFileSync(`/proc/${pid}/stat`);', true],
  ["spawn('launchctl', ['list']);", true],
  ["import { linux } from '../platform/linux/linux.ts';", true],
  ["import { platform } from '../platform/current.ts';", false],
  ['// cmd.exe expands a variable first.', false],
])('the line %s depends on the system: %s', (line, expected) => {
  expect(isSystemSpecific(line)).toBe(expected);
});

test('no code outside platform/ depends on the operating system', () => {
  expect(findSystemSpecific((file) => !file.startsWith('platform/'))).toEqual([]);
});

test('within platform/, only current.ts chooses the system', () => {
  expect(findSystemSpecific((file) => /^platform\/(base\/|ipc\/)?[^/]+$/.test(file))).toEqual([
    'platform/current.ts',
  ]);
});
