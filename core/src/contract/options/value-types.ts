import { z } from 'zod';
import { LullError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { exactDuration, formatDuration, parseDuration } from '../format/duration.ts';
import { didYouMean } from '../format/nearest.ts';
import { describeSize, exactBytes, parseBytes } from '../format/size.ts';
import { filled, processText, span } from '../protocol/schemas.ts';
import { atMost } from '../protocol/sizes.ts';

/** How the values of an option are checked, read from text and written back. */
export interface ValueType<Value = unknown> {
  /**
   * Decides the form's control and how a file gives the value. A `word` is short, such as 30s; a `text` may span
   * lines. The flag of a `list` or a `map` is repeatable. An edit replaces a list, and adds to a map.
   */
  shape: 'word' | 'choice' | 'switch' | 'line' | 'text' | 'file' | 'folder' | 'list' | 'map';
  /** The value in the API and in the catalog. */
  schema: z.ZodType<Value, Value>;
  /** The value in a config or workflow file, for editors. */
  fileSchema: z.ZodType;
  /** Which value unsets the option: `nothing` if the word `none` is a valid one. A blank is also `null` or `~` in a file. */
  unsetBy: 'nothing' | 'none' | 'none-or-blank';
  /** The words for each value of a `choice` or a `switch`. */
  choices?: Record<string, string>;
  /** Reads one flag's argument, so one item of a list or map. Null unsets the option. */
  parse(text: string): Value | null;
  /** The texts from which `parse` reads the same value. */
  format(value: Value): string[];
  /** A summary for people, with nothing that may be a secret. */
  describe(value: Value): string;
  toFile(value: Value): unknown;
}

export const fileScalar = z.union([z.string(), z.number(), z.boolean()]);
const fileTexts = z.union([z.string(), z.array(z.string())]);

/** The parts of a type whose value is written as it is stored. */
const VERBATIM = {
  unsetBy: 'none',
  format: (value: string | number | boolean): string[] => [String(value)],
  describe: String,
  toFile: (value: unknown): unknown => value,
} as const;

export function textOf(
  shape: 'line' | 'text' | 'file' | 'folder',
  schema: z.ZodType<string, string> = filled,
): ValueType<string> {
  return { ...VERBATIM, shape, schema, fileSchema: z.string(), unsetBy: 'nothing', parse: String };
}

export const DURATION: ValueType<number> = {
  shape: 'word',
  schema: span,
  fileSchema: z
    .string()
    .regex(/^\s*(\d+(\.\d+)?\s*[A-Za-z]+[\s,]*)+$/)
    .meta({ id: 'duration', examples: ['90s', '1h30m', '2 days'] }),
  unsetBy: 'none',
  parse: parsePositiveDuration,
  format: (ms) => [exactDuration(ms)],
  describe: formatDuration,
  toFile: exactDuration,
};

export const DURATION_OR_NONE: ValueType<number> = {
  ...DURATION,
  fileSchema: z.union([DURATION.fileSchema, z.literal('none'), z.null()]),
  unsetBy: 'none-or-blank',
  parse: (text) => (/^0s?$/.test(text) ? null : parsePositiveDuration(text)),
};

export function parsePositiveDuration(text: string): number {
  const ms = parseDuration(text);
  if (ms > 0) return ms;
  throw new LullError('invalid', 'The duration must be longer than zero.', 'Give one such as 30s.');
}

export const MEMORY: ValueType<number> = {
  shape: 'word',
  schema: z.int().min(2 ** 20, 'must be at least 1M'),
  fileSchema: z
    .string()
    .regex(/^\s*[\d.]+\s*[A-Za-z]+\s*$/)
    .meta({ id: 'size', examples: ['500M', '2G'] }),
  unsetBy: 'none',
  parse: parseBytes,
  format: (bytes) => [exactBytes(bytes)],
  describe: describeSize,
  toFile: exactBytes,
};

/** A percentage of one core. The sign is required, because other tools read a bare 2 as two cores. */
export const CPU_SHARE: ValueType<number> = {
  shape: 'word',
  schema: z
    .int()
    .min(1, 'must be at least 1%')
    .max(...atMost(LIMITS.cpuPercent)),
  fileSchema: z.string().regex(/^\s*\d+\s*%\s*$/),
  unsetBy: 'none',
  parse(text) {
    const percent = Number(/^\s*(\d{1,15})\s*%\s*$/.exec(text)?.[1]);
    if (percent >= 1) return percent;
    const hint = 'Give a whole percentage, such as 50% for half a core or 200% for two.';
    throw new LullError('invalid', `"${text}" is not a share of a core.`, hint);
  },
  format: (percent) => [`${percent}%`],
  describe: (percent) => `${percent}% of one core`,
  toFile: (percent) => `${percent}%`,
};

export function countUpTo(most: number): ValueType<number> {
  const schema = z
    .int()
    .min(1, 'must be at least 1')
    .max(...atMost(most));
  function parse(text: string): number {
    if (/^\d{1,15}$/.test(text) && Number(text) >= 1) return Number(text);
    throw new LullError('invalid', `"${text}" is not a whole number of 1 or more.`);
  }
  return { ...VERBATIM, shape: 'word', schema, fileSchema: schema, parse };
}

/** A word from the meaning of one value, such as "away", says more of what was meant than a likeness in spelling. */
function suggestChoice(text: string, choices: Record<string, string>): string | null {
  const [meant, ...others] = Object.entries(choices).filter(([value, words]) =>
    [value, ...words.toLowerCase().split(/\W+/)].includes(text.toLowerCase()),
  );
  if (!meant || others.length > 0) return didYouMean(text, Object.keys(choices)).trim() || null;
  const [value, words] = meant;
  return words.toLowerCase() === value
    ? `Did you mean "${value}"?`
    : `Did you mean "${value}" (${words.toLowerCase()})?`;
}

export function choiceOf<Value extends string>(
  schema: z.ZodType<Value, Value> & { options: Value[] },
  choices: Record<NoInfer<Value>, string>,
): ValueType<Value> {
  function parse(text: string): Value {
    const chosen = schema.options.find((option) => option === text);
    if (chosen) return chosen;
    const message = `The value must be one of ${schema.options.join(', ')}, not "${text}".`;
    throw new LullError('invalid', message, suggestChoice(text, choices));
  }
  const describe = (value: Value): string => choices[value];
  return { ...VERBATIM, shape: 'choice', schema, fileSchema: schema, choices, parse, describe };
}

export const SWITCH: ValueType<boolean> = {
  ...VERBATIM,
  shape: 'switch',
  schema: z.boolean(),
  fileSchema: z.boolean(),
  choices: { true: 'Yes', false: 'No' },
  parse(text) {
    if (/^(true|yes|on|false|no|off)$/i.test(text)) return /^(true|yes|on)$/i.test(text);
    throw new LullError('invalid', `"${text}" is not true or false.`, 'Write one of the two.');
  },
  describe: (on) => (on ? 'Yes' : 'No'),
};

/** The hint for several items of a list that were given as one. */
export const ONE_AT_A_TIME = 'Give each one by itself.';

export function listOf(item: z.ZodType<string, string>, most: number): ValueType<string[]> {
  return {
    ...VERBATIM,
    shape: 'list',
    schema: z.array(item).max(...atMost(most, 'items')),
    fileSchema: fileTexts,
    parse: (text) => [text],
    format: (items) => items,
    describe: (items) => items.join('; '),
  };
}

export const VARIABLES: ValueType<Record<string, string>> = {
  ...VERBATIM,
  shape: 'map',
  schema: z.record(z.string(), processText).superRefine((env, context) => {
    for (const name of Object.keys(env).filter((key) => !/^[^=\s\0]+$/.test(key)))
      context.addIssue(`has the name "${name}", but a name must not be empty or contain a space or "="`);
  }),
  fileSchema: z.union([z.record(z.string(), fileScalar), z.array(z.string().regex(/=/))]),
  parse(text) {
    const at = text.indexOf('=');
    if (at >= 0) return { [text.slice(0, at)]: text.slice(at + 1) };
    throw new LullError('invalid', 'A variable has no "=".', 'Write it like NAME=value.');
  },
  format: (env) => Object.entries(env).map((pair) => pair.join('=')),
  describe: (env) => Object.keys(env).join(', '),
};

const formatHeaders = (headers: [string, string][]): string[] => headers.map((pair) => pair.join(': '));

export const HEADERS: ValueType<[name: string, value: string][]> = {
  shape: 'list',
  schema: z.array(
    z.tuple([
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'must be a header name such as Accept'),
      z.string().regex(/^[^\r\n\0]*$/, 'must be on one line'),
    ]),
  ),
  fileSchema: fileTexts,
  unsetBy: 'none',
  parse(text) {
    const at = text.indexOf(':');
    if (at > 0) return [[text.slice(0, at).trim(), text.slice(at + 1).trim()]];
    throw new LullError('invalid', 'A header has no name and colon.', 'Write it like "Accept: text/csv".');
  },
  format: formatHeaders,
  describe: (headers) => headers.map(([name]) => name).join(', '),
  toFile: formatHeaders,
};
