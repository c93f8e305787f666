import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { awkward, chunkSizes, cutInto, holds } from '../../test/properties.ts';
import { LIMITS, type ListLine } from '../contract/index.ts';
import { readLines } from './list-lines.ts';

async function read(chunks: Iterable<Buffer>, zero = false): Promise<ListLine[]> {
  const lines: ListLine[] = [];
  for await (const piece of readLines('It', chunks, zero)) lines.push(...piece);
  return lines;
}

const SAVED = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(`\uFEFF${text}`),
  (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
];

holds(
  'a list gives its lines unchanged and numbered, in each encoding, with any line ends, however it arrives',
  300,
  fc.tuple(
    fc.array(awkward),
    fc.constantFrom(...SAVED),
    fc.constantFrom('\n', '\r\n', '\r', '\0'),
    fc.boolean(),
    chunkSizes,
  ),
  async ([given, save, end, endsLast, sizes]) => {
    const texts = given.map((text) =>
      end === '\0' ? text.replaceAll('\t', '\r') : text.replaceAll('\n', ''),
    );
    const chunks = cutInto(save(texts.join(end) + (endsLast ? end : '')), sizes);
    const expected = texts
      .map((text, index) => ({ number: index + 1, text }))
      .filter(({ text }) => text !== '');
    expect(await read(chunks, end === '\0')).toEqual(expected);
  },
);

test('a line that is not UTF-8 is read as Windows-1252, and changes no other', async () => {
  expect(await read([Buffer.from('é\n'), Buffer.from([0x80, 0xe9, 10])])).toEqual([
    { number: 1, text: 'é' },
    { number: 2, text: '€é', legacy: true },
  ]);
});

test('a line may be as long as the limit, and no longer', async () => {
  const longest = '€'.repeat(LIMITS.lineLength);
  expect(await read(cutInto(Buffer.from(longest), [1000]))).toEqual([{ number: 1, text: longest }]);
  await expect(read([Buffer.from(`a\n${longest}x\n`)])).rejects.toThrow(
    'more than 8,000 characters in line 2',
  );
});

test('a list may have as many lines as the limit, and no more', async () => {
  const empty = Buffer.alloc(LIMITS.listLines - 1, '\n');
  expect(await read([empty, Buffer.from('a\n')])).toEqual([{ number: LIMITS.listLines, text: 'a' }]);
  await expect(read([empty, Buffer.from('a\nb')])).rejects.toThrow('more than 1,000,000 lines');
});

test.each([
  ['y\n', 'more than 1,000,000 lines', 40],
  ['\n', 'more than 1,000,000 lines', 20],
  ['y', 'more than 8,000 characters in line 1', 1],
  ['\0', 'has a NUL in line 1', 1],
  [`${'y'.repeat(7999)}\n`, 'larger than 200 MB', 3200],
])('an endless list (%#) is refused as soon as that shows', async (unit, why, mostChunks) => {
  const chunk = Buffer.alloc(64_000, unit);
  let taken = 0;
  function* endless(): Generator<Buffer> {
    for (taken = 1; ; taken += 1) yield chunk;
  }
  const drain = async (): Promise<void> => {
    for await (const piece of readLines('It', endless())) expect(piece.length).toBeLessThanOrEqual(2000);
  };
  await expect(drain()).rejects.toThrow(why);
  expect(taken).toBeLessThanOrEqual(mostChunks);
});
