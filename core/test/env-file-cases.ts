import * as fc from 'fast-check';
import { awkward, textOf } from './properties.ts';

const value = fc.oneof(
  awkward.map((text) => `'${text.replaceAll("'", '')}'`),
  awkward.map((text) => `"${text.replace(/["\\$`]/g, '\\$&')}"`),
  textOf(Array.from('a0#=/:.,%@é-')),
);
export const envFile = fc
  .array(
    fc.tuple(
      fc.constantFrom('', '  ', 'export ', '\n', "# it's\n"),
      fc.constantFrom('A=', 'b_2=', 'export='),
      value,
      fc.constantFrom('', ' ', ' # "note', '\t#'),
    ),
  )
  .map((lines) => lines.map((line) => line.join('')).join('\n'));
