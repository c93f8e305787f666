import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../../../test/world.ts';
import { RunFiles } from './run-files.ts';
import { Masker } from './masker.ts';
import { readOutput } from './output-reader.ts';
import { sweepOutput } from './output-sweep.ts';
import { OutputWriter } from './output-writer.ts';

function store(text: string, files = new RunFiles(createSandbox().home), runId = 1): RunFiles {
  const writer = new OutputWriter(files, runId, []);
  const bytes = Buffer.from(text);
  for (let from = 0; from < bytes.length; from += 65_537) writer.write(bytes.subarray(from, from + 65_537));
  writer.close();
  return files;
}

function readAll(files: RunFiles): string {
  let text = '';
  for (let offset = 0, more = true; more;) {
    const slice = readOutput(files, 1, offset, true);
    text += (slice.cutBytes > 0 ? `<${slice.cutBytes}>` : '') + slice.text;
    ({ nextOffset: offset, more } = slice);
  }
  return text;
}

test('10 MB are kept whole, with no character split between reads or files', () => {
  const text = `${'€'.repeat(3_333_333)}!`;
  expect(readAll(store(text)) === text).toBe(true);
});

test('beyond 10 MB the head and the tail are kept, and the reader is told what was cut', () => {
  const text = Array.from({ length: 2_350_000 }, (_, line) => `${String(line).padStart(9)}\n`).join('');
  const files = store(text);
  expect(readAll(files) === `${text.slice(0, 5_000_000)}<14000000>${text.slice(19_000_000)}`).toBe(true);
  const stored = readdirSync(files.output, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(stored.reduce((sum, file) => sum + statSync(join(file.parentPath, file.name)).size, 0)).toBe(
    9_500_000,
  );
});

test('half a character is held back while the run lives', () => {
  const files = new RunFiles(createSandbox().home);
  const writer = new OutputWriter(files, 1, []);
  writer.write(Buffer.from('a€').subarray(0, 3));
  expect(readOutput(files, 1, 0, false)).toMatchObject({ text: 'a', nextOffset: 1 });
  writer.write(Buffer.from('a€').subarray(3));
  writer.close();
  expect(readOutput(files, 1, 1, false).text).toBe('€');
});

test('a secret is masked wherever the chunks are split, also where two overlap', () => {
  const bytes = Buffer.from('on: pässword, pässword-long, abcdef, päss');
  for (let size = 1; size <= bytes.length; size += 1) {
    const masker = new Masker(['pässword', 'pässword-long', 'abcd', 'cdef', 'on']);
    const parts: Buffer[] = [];
    for (let from = 0; from < bytes.length; from += size)
      parts.push(masker.push(bytes.subarray(from, from + size)));
    expect(Buffer.concat([...parts, masker.flush()]).toString()).toBe(
      'on: [hidden], [hidden], [hidden], päss',
    );
  }
});

test("a sweep removes pruned runs' output and spares running ones", async () => {
  const files = new RunFiles(createSandbox().home);
  const states = ['open', 'ended', 'ended', 'pruned'] as const;
  for (const runId of states.keys()) store('x'.repeat(600), files, runId);
  const terms = {
    capBytes: 1000,
    now: 0,
    stateOf: (id: number) => states[id] ?? 'pruned',
    signal: new AbortController().signal,
  };
  expect(await sweepOutput(files, terms)).toEqual({ removed: 2, bytes: 600 });
  expect(readdirSync(files.output).sort()).toEqual(['0.log', '2.log']);
});
