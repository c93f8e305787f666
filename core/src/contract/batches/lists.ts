import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { plural } from '../format/numbers.ts';
import type { OptionTable } from '../options/option-table.ts';
import { SWITCH, textOf } from '../options/value-types.ts';
import { count, filled, id } from '../protocol/schemas.ts';
import { atMost } from '../protocol/sizes.ts';

/** As `from`: the lines come from a pipe or a paste, and the batch stores them. */
export const STORED_LINES = '-';

/** The settings of a batch that takes the lines of a list, and not the files of a folder. */
export const LIST_SETTINGS = {
  from: {
    flag: '--from <file>',
    label: 'List',
    help: 'take the lines of this file in place of the files of a folder; - takes them from a pipe',
    type: textOf('file'),
  },
  zero: {
    flag: '--zero',
    label: 'Lines end at NUL',
    help: 'a NUL ends each line, as find -print0 writes them',
    type: SWITCH,
  },
  colsep: {
    flag: '--colsep <text>',
    label: 'Column separator',
    help: 'split each line at this text into {1}, {2} and so on; \\t is a tab',
    type: textOf('line', filled.max(...atMost(LIMITS.nameLength, 'characters'))),
  },
} as const satisfies OptionTable;

interface Sourced {
  from?: string | undefined;
}

export const isList = ({ from }: Sourced): boolean => from !== undefined;

/** What a batch has one job for. */
export type ItemNoun = 'file' | 'line';

export const itemNoun = (spec: Sourced): ItemNoun => (isList(spec) ? 'line' : 'file');

export const describeListOrigin = (from: string): string =>
  from === STORED_LINES ? 'Stored from a pipe or a paste' : from;

export const describeRepeats = (repeats: number): string =>
  `${plural(repeats, 'line repeats an earlier one, and gets', 'lines repeat earlier ones, and get')} no job.`;

/** `number` counts from 1, with the empty lines. `legacy` marks one that was read as Windows-1252. */
export const listLine = z.strictObject({
  number: z.int().min(1).max(LIMITS.listLines),
  text: filled.max(...atMost(LIMITS.lineLength, 'characters')),
  legacy: z.literal(true).optional(),
});
export type ListLine = z.infer<typeof listLine>;

/** The lines for a batch whose `from` is `-`: as text, or as `batches.sendLines` has received them. */
export const givenLines = z.union([
  z.strictObject({ text: z.string().max(...atMost(LIMITS.expandedLength, 'characters')) }),
  z.strictObject({ sent: id }),
]);
export type GivenLines = z.infer<typeof givenLines>;

/** The list that a batch was given last: its distinct lines, and those that repeated one. */
export const listSummary = z.object({ lines: count, repeats: count, warnings: z.array(z.string()) });
export type ListSummary = z.infer<typeof listSummary>;
