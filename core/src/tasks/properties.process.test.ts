import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { envFile } from '../../test/env-file-cases.ts';
import { holds } from '../../test/properties.ts';
import { parseEnvFile } from '../readers/env-file.ts';

holds('an env file means what it means to a shell', 60, envFile, (text) => {
  const printed = execFileSync('sh', ['-ac', `${text}\nenv -0`], {
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
  });
  const ours = printed.split('\0').filter((line) => /^(A|b_2|export)=/.test(line));
  expect(
    Object.entries(parseEnvFile(text, '.env'))
      .map((pair) => pair.join('='))
      .sort(),
  ).toEqual(ours.sort());
});
