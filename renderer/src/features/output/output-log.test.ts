import { expect, test } from 'vitest';
import { indexOfLine, OutputLog, textOf } from './output-log.ts';
import type { Span } from './output-log.ts';
import { shownBlocks } from './shown-blocks.ts';

function logOf(...chunks: string[]): OutputLog {
  const log = new OutputLog();
  for (const chunk of chunks) log.append(chunk);
  return log;
}

const spansOf = (log: OutputLog): Span[] => log.blocks().flatMap((block) => block.spans);
const numbered = (count: number): string => Array.from({ length: count }, (_, line) => `${line}\n`).join('');

test('a colour lasts over lines and chunks until it is reset', () => {
  expect(spansOf(logOf('\x1b[1;31mone\n', 'two\x1b[0m three'))).toMatchObject([
    { text: 'one\n', style: { color: 'var(--color-ansi-red)', fontWeight: 700 } },
    { text: 'two', style: { color: 'var(--color-ansi-red)' } },
    { text: ' three', style: undefined },
  ]);
});

test('palette and true colours keep their value', () => {
  const [palette, grey, exact] = spansOf(logOf('\x1b[38;5;208ma\x1b[38;5;232mb\x1b[38;2;1;2;3mc'));
  expect(palette?.style?.color).toContain('rgb(255, 135, 0)');
  expect(grey?.style?.color).toContain('rgb(8, 8, 8)');
  expect(exact?.style?.color).toContain('rgb(1, 2, 3)');
});

test('output reads the same wherever it is split', () => {
  const text =
    'a\x1b[32mgreen\x1b[0m\r\n\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x07\n10%\r\x1b[K99%\x1b(B\n';
  expect(logOf(text).text()).toBe('agreen\nlink\n99%\n');
  for (let at = 1; at < text.length; at += 1) {
    expect(spansOf(logOf(text.slice(0, at), text.slice(at)))).toEqual(spansOf(logOf(text)));
  }
});

test('a progress line shows its latest state, even before the next arrives', () => {
  expect(logOf('start\n10%\r', '20%\r').text()).toBe('start\n20%');
  expect(logOf('10%\r20%\r\ndone\n').text()).toBe('20%\ndone\n');
  expect(logOf('10%\x1b[2K\x1b[1G20%').text()).toBe('20%');
  expect(logOf('wait |\b/\b-').text()).toBe('wait -');
});

test('erasing to the end of the line keeps what is before the cursor', () => {
  expect(logOf('\x1b[31m\x1b[Kmatch\x1b[m\x1b[K rest\n').text()).toBe('match rest\n');
});

test('markup is only text', () => {
  expect(logOf('<b>&amp;</b>').text()).toBe('<b>&amp;</b>');
});

test('an escape that never ends does not hide what follows', () => {
  expect(logOf('\x1b]0;title', '\nnext\n').text()).toContain('next');
  expect(logOf('\x1b]', 'x'.repeat(5000)).text()).toHaveLength(5000);
});

test('a cut is noted on its own line, and ends the colour before it', () => {
  const log = logOf('\x1b[31mhead\x1b[3');
  log.append('tail', 2_000_000);
  expect(log.text()).toBe('head\n[2 MB of output cut here]\ntail');
  expect(spansOf(log).at(-1)).toEqual({ text: 'tail', style: undefined });
});

test('one endless line is split into small blocks that lose nothing', () => {
  const line = `x${'😀'.repeat(100_000)}`;
  const log = logOf(line);
  expect(log.text()).toBe(line);
  for (const block of log.blocks()) expect(block.chars).toBeLessThan(20_000);
  expect(spansOf(log).every((span) => span.text.isWellFormed())).toBe(true);
});

test('more output leaves finished blocks and earlier views as they were', () => {
  const log = logOf(numbered(150));
  const before = log.blocks();
  const copy = structuredClone(before);
  log.append('more\n');
  expect(log.blocks()[0]).toBe(before[0]);
  expect(before).toEqual(copy);
});

test('past its limit it keeps the start and the end with their numbers, and counts the lines between', () => {
  const log = new OutputLog(5000);
  log.append('line\n'.repeat(5000));
  expect(log.text()).toBe(
    `${'line\n'.repeat(1000)}[3,000 lines of output cut here]\n${'line\n'.repeat(1000)}`,
  );
  expect(log.blocks().at(-1)).toMatchObject({ firstLine: 4901, lastLine: 5000 });
});

test('the view has the start, the end and the lines around the one that is wanted', () => {
  const blocks = logOf(numbered(10_000)).blocks();
  const shown = (wanted?: number): string => shownBlocks(blocks, wanted, 20).map(textOf).join('');
  expect(shown()).toMatch(/^0\n.*\n999\n\[8,000 lines not shown here.*\]\n9000\n.*\n9999\n$/s);
  expect(shown(indexOfLine(blocks, 5001))).toMatch(
    /\n999\n\[3,500 lines not .*\]\n4500\n.*\n5599\n\[3,900 lines not .*\]\n9500\n/s,
  );
});

test('a block knows its lines, through progress frames, a long line and a cut', () => {
  const log = logOf('one\n10%\r99%\r\n', 'x'.repeat(20_000), '\nfour');
  log.append('six', 1000);
  expect(log.blocks()).toMatchObject([
    { firstLine: 1, lastLine: 3, continues: false },
    { firstLine: 3, lastLine: 4, continues: true },
    { firstLine: 5, lastLine: 5, isNote: true },
    { firstLine: 6, lastLine: 6 },
  ]);
});
