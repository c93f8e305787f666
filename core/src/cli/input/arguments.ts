import { createReadStream } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import {
  DAY,
  describeError,
  LullError,
  parseDuration,
  parsePositiveDuration,
  parseTime,
  toIso,
  tryOr,
} from '../../contract/index.ts';
import { readText } from '../../readers/text-file.ts';

/** Converts a parser's error to the kind that Commander prints after the flag's name. */
function forFlag<Value>(parse: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError(describeError(error));
    }
  };
}

/** Reads the file that an operand names, or standard input for `-`. `kind` names the file in errors, as in "The config". */
export function readFileOperand(kind: string, file: string): Promise<string> {
  if (file === '-') return readText('Standard input', () => process.stdin);
  return readText(`${kind} ${file}`, () => createReadStream(file));
}

export const duration = forFlag(parseDuration);
export const time = forFlag((text) => toIso(parseTime(text, Date.now())));

/** A time with no date means its most recent occurrence. */
const pastTime = forFlag((text) => toIso(parseTime(text, Date.now() - DAY)));

/** A past time, or a duration that stands for that long ago. */
export function since(text: string): string {
  const found =
    tryOr(() => toIso(Date.now() - parseDuration(text)), null) ?? tryOr(() => pastTime(text), null);
  if (found !== null) return found;
  throw new InvalidArgumentError(
    'Write a duration such as 12h or 2d, or a time such as 18:00 or "2027-03-01 18:00".',
  );
}

/** Checks a time and keeps its text, for a command that learns later which zone it is in. */
export function timeText(text: string): string {
  time(text);
  return text;
}

export const positiveDuration = forFlag(parsePositiveDuration);

/** The value that unsets an option. */
export const NONE = 'none';

export function unlessNone<Value>(value: Value | typeof NONE): Value | null {
  return value === NONE ? null : value;
}

export function wholeNumber(least: number): (text: string) => number {
  return forFlag((text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new Error(`Give a whole number of ${least} or more.`);
  });
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const parseJobId = (text: string): number => parseId(text, 'a job', 'lull jobs');

export const parseJobIds = (texts: string[]): number[] => [...new Set(texts.map(parseJobId))];

export const parseWorkflowId = (text = ''): number => parseId(text, 'a workflow', 'lull workflow list');

export function parseId(text: string, whose: string, lister: string): number {
  if (/^#?[1-9]\d{0,14}$/.test(text)) return Number(text.replace('#', ''));
  throw new LullError(
    'invalid',
    `"${text}" is not ${whose} id.`,
    `An id is a number such as 12. To list them: ${lister}`,
  );
}
