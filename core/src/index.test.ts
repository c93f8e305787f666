import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../test/world.ts';

const ROOT = join(import.meta.dirname, '../..');

test("the library's example runs as written, and Node exits once it is closed", () => {
  const sandbox = createSandbox();
  symlinkSync(join(ROOT, 'node_modules'), sandbox.path('node_modules'));
  const example = /```js\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/library.md'), 'utf8'))?.[1];
  const options = { cwd: sandbox.work, encoding: 'utf8' } as const;
  expect(execFileSync(process.execPath, [sandbox.write('example.mjs', example)], options)).toBe(
    'Hello, world\n',
  );
});
