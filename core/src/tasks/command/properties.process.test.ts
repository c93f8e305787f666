import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterAll, expect } from 'vitest';
import { Sandbox } from '../../../test/sandbox.ts';
import { shellLine } from '../../../test/shell-lines.ts';
import { awkward, holds } from '../../../test/properties.ts';
import { commandFor, fileVariables } from './placeholders.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.remove());

function run(shell: string, line: string, variables = {}): { status: number | null; stdout: string } {
  const env = { ...sandbox.env, ...variables };
  const { status, stdout } = spawnSync(shell, ['-c', line], {
    cwd: sandbox.work,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return { status, stdout };
}

const fileName = awkward.map((text) => `a  *${text.replaceAll('/', '')}'"$(touch made).jpg`);

holds(
  'a shell line does with any name what it does with a plain one written into it',
  150,
  fc.tuple(shellLine(2), fileName, fc.constantFrom('sh', 'bash')),
  ([line, name, shell]) => {
    // After a dollar, braces are the shell's own.
    fc.pre(!/\$\{(name)?\}/.test(line));
    const plain = run(shell, line.replaceAll('{}', '/in/@@').replaceAll('{name}', '@@'));
    fc.pre(plain.status === 0);
    const file = { path: `/in/${name}`, rel: name };
    expect(run(shell, String(commandFor(line, file)), fileVariables(file))).toEqual({
      status: 0,
      stdout: plain.stdout.replaceAll('@@', () => name),
    });
    expect(readdirSync(sandbox.work)).toEqual([]);
  },
);
