import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { afterEach, expect, vi } from 'vitest';
import { awkward, holds } from '../../test/properties.ts';
import { formatCommand } from './index.ts';

afterEach(() => void vi.unstubAllEnvs());

holds(
  'a shell reads the words of a command that Lull shows',
  40,
  fc.array(awkward, { minLength: 1 }),
  (words) => {
    const printed = execFileSync('sh', ['-c', formatCommand(['printf', '%s\\0', ...words])], {
      encoding: 'utf8',
    });
    expect(printed.split('\0').slice(0, -1)).toEqual(words);
  },
);
