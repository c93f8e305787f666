import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../../../test/properties.ts';
import { createSandbox } from '../../../test/world.ts';
import { FrameFilter } from './frame-filter.ts';
import { readOutput } from './output-reader.ts';
import { OutputWriter } from './output-writer.ts';
import { RunFiles } from './run-files.ts';

function thin(chunks: string[], elapsedMs = (): number => 0): string {
  const filter = new FrameFilter(elapsedMs);
  return Buffer.concat([
    ...chunks.map((chunk) => filter.push(Buffer.from(chunk), true)),
    filter.flush(),
  ]).toString();
}

function store(chunks: string[]): { text: string; cutBytes: number } {
  const files = new RunFiles(createSandbox().home);
  const writer = new OutputWriter(files, 1, [], new FrameFilter(() => 0));
  for (const chunk of chunks) writer.write(Buffer.from(chunk));
  writer.close();
  const stored = { text: '', cutBytes: 0 };
  for (let offset = 0, more = true; more;) {
    const slice = readOutput(files, 1, offset, true);
    stored.text += slice.text;
    stored.cutBytes += slice.cutBytes;
    ({ nextOffset: offset, more } = slice);
  }
  return stored;
}

/** 100 kB of frames for each file, and then a real line. */
const download = (files: number): string[] =>
  Array.from({ length: files }, (_, file) => `${`\r${'#'.repeat(99)}`.repeat(1000)}\rsaved ${file}\n`);

test('30 MB of progress bars push out no real line', () => {
  const { text, cutBytes } = store(download(300));
  expect(cutBytes).toBe(0);
  expect(text.match(/saved \d+\n/g)).toHaveLength(300);
});

test('output that is far from the cap, or is not text, keeps every byte', () => {
  for (const chunks of [download(49), ['\0', ...download(90)]])
    expect(store(chunks).text === chunks.join('')).toBe(true);
});

test.each([
  ['frames that start with a return', 'a\n\r1%\r2%\r3%\nb\n', 'a\n\r3%\nb\n'],
  ['frames that end with one', '1%\r2%\r3%\r\n', '1%\r3%\r\n'],
  ['frames that move to column 1', '\x1b[1G\x1b[K1%\x1b[1G\x1b[K2%\n', '\x1b[1G\x1b[K2%\n'],
  ['Windows line ends', 'a\r\nb\r\r\nc\r\n', 'a\r\nb\r\r\nc\r\n'],
  ['a last frame with no line end', '\r1%\r2%', '\r2%'],
])('%s', (_, written, kept) => {
  expect(thin([written])).toBe(kept);
});

test('someone who follows the output sees a new frame now and then, and a week of them stays small', () => {
  let seconds = 0;
  const frames = Array.from({ length: 10_080 }, () => `\r${'#'.repeat(99)}`);
  const { length } = thin(frames, () => (seconds += 60) * 1000);
  expect(length).toBeGreaterThan(100_000);
  expect(length).toBeLessThan(1_000_000);
});

const shown = (text: string): string[] =>
  text.split('\n').map((line) => line.split('\r').findLast(Boolean) ?? '');
const chunks = fc.array(fc.string({ unit: fc.constantFrom('\r', '\n', 'a', 'b', '█'), maxLength: 8 }));

holds('every line ends up showing the same, however the output is split', 300, chunks, (written) => {
  expect(shown(thin(written))).toEqual(shown(written.join('')));
});
