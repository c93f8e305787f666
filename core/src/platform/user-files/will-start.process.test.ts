import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../../../test/world.ts';
import { willStart } from './will-start.ts';

const binary = readFileSync('/bin/true', 'latin1');

test.each([
  ['a binary', binary, 0o755, true],
  ['a binary whose loader is missing', binary.replace('/ld-', '/no-'), 0o755, false],
  ['a script', '#! /bin/sh -e\n', 0o755, true],
  ['a script with no first line', 'true\n', 0o755, true],
  ['an empty file', '', 0o755, true],
  ['a script with Windows line ends', '#!/bin/sh\r\n', 0o755, false],
  ['a script whose interpreter is missing', '#!/no/sh\n', 0o755, false],
  ['a script that is its own interpreter', '#!./program\n', 0o755, false],
  ['a file that may not be run', '#!/bin/sh\n', 0o644, false],
])('whether %s will start is what the system then says', (_, content, mode, expected) => {
  const sandbox = createSandbox();
  sandbox.write('program', Buffer.from(content, 'latin1'), mode);
  const start = { program: 'program', cwd: sandbox.work, env: { PATH: `/nowhere:${sandbox.work}` } };
  expect([willStart(start), spawnSync(start.program, start).error === undefined]).toEqual([
    expected,
    expected,
  ]);
});
