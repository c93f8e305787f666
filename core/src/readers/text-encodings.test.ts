import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { awkward, chunkSizes, cutInto, holds } from '../../test/properties.ts';
import { readText } from './text-file.ts';

const SAVED = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(`\uFEFF${text}`),
  (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
];

holds(
  'a text file reads the same in each encoding, with any line ends',
  200,
  fc.tuple(awkward, fc.constantFrom(...SAVED), fc.constantFrom('\n', '\r\n', '\r'), chunkSizes),
  async ([text, save, end, sizes]) => {
    const chunks = cutInto(save(text.replaceAll('\n', end)), sizes);
    expect(await readText('It', () => Readable.from(chunks))).toBe(text);
  },
);
