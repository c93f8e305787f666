import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../test/world.ts';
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

test('a Node older than the Node-API that better-sqlite3 is built for is refused', () => {
  expect(read('../../node_modules/better-sqlite3/binding.gyp')).toContain("'NAPI_VERSION=10'");
  const { napi } = process.versions;
  onTestFinished(() => void Object.defineProperty(process.versions, 'napi', { value: napi }));
  Object.defineProperty(process.versions, 'napi', { value: '9' });
  expect(() => library.openEngine({ home: createSandbox().home })).toThrow('needs Node 22.14');
});

const greet = library.defineTask({ kind: 'greet', payload: { parse: String } });

test.each<[string, (engine: library.Engine) => unknown, string]>([
  ['no options', () => library.openEngine(undefined as never), 'no folder'],
  ['a path for the options', () => library.openEngine('./jobs' as never), 'no folder'],
  ['an empty home', () => library.openEngine({ home: '' }), 'no folder'],
  ['a home in memory', () => library.openEngine({ home: ':memory:' }), 'cannot be in memory'],
  ['a task with no schema', () => library.defineTask({ kind: 'greet' } as never), 'A task needs'],
  ['handling a name', (engine) => engine.handle('greet' as never, () => {}), 'A task needs'],
  ['enqueueing a name', (engine) => engine.enqueue('greet' as never, ''), 'A task needs'],
  ['no handler', (engine) => engine.handle(greet, undefined as never), 'not a function'],
  [
    "a file's step",
    (engine) => engine.workflows.start({ name: 'w', steps: [{ sleep: '3d' } as never] }),
    'does nothing',
  ],
  ['a start given as text', () => library.createTestClock('tomorrow'), 'cannot start'],
  ['an advance given as text', () => library.createTestClock().advance('3d' as never), 'cannot move'],
  ['a jump given as text', () => library.createTestClock().jump('3d' as never), 'cannot move'],
])('with no type checker, %s is refused with a clear message', async (_what, mistake, words) => {
  const engine = library.openEngine({ home: createSandbox().home });
  onTestFinished(() => engine.close());
  await expect(async () => mistake(engine)).rejects.toMatchObject({
    code: 'invalid',
    message: expect.stringContaining(words),
  });
});

test('a test clock starts at a Date', async () => {
  const clock = library.createTestClock(new Date(5000));
  await clock.advance(1);
  expect(clock.now()).toBe(5001);
});
