import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as library from './index.ts';

const read = (path: string): string => readFileSync(join(import.meta.dirname, path), 'utf8');

test('the library exports these values and no others', () => {
  expect(Object.keys(library).sort()).toEqual([
    'LullError',
    'createTestClock',
    'defineSchedule',
    'defineTask',
    'fileSubject',
    'openEngine',
    'scheduleWorkflow',
    'taskStep',
  ]);
});

test('the manual lists every export, types included', () => {
  const names = [...read('index.ts').matchAll(/\{([^}]*)\}/g)].flatMap(
    ([, list = '']) => list.match(/\b(?!type\b)\w+/g) ?? [],
  );
  const section = /^## Exports$[^]*?^## /m.exec(read('../../docs/library.md'))?.[0] ?? '';
  expect(names).toEqual(expect.arrayContaining([...Object.keys(library), 'Engine']));
  expect(names.filter((name) => !section.includes(`\`${name}\``))).toEqual([]);
});
