import { expect } from 'vitest';
import { shellLine } from '../../../test/shell-lines.ts';
import { holds, mistyped } from '../../../test/properties.ts';
import { commandFor } from './placeholders.ts';

holds(
  'no name enters a line, and one with no placeholder stays as it is, however mistyped',
  300,
  mistyped(shellLine(2)),
  (line) => {
    const file = { path: '/in/SECRET', rel: 'SECRET' };
    const without = line.replaceAll('}', '');
    expect(commandFor(without, file)).toBe(without);
    expect(commandFor(line, file)).not.toContain('SECRET');
  },
);
