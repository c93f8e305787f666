import { codeOf, LullError } from '../../contract/index.ts';
import { MASK, maskText } from '../../tasks/output/masker.ts';

const READ_CHARACTERS = 4000;
const KEPT_CHARACTERS = 500;
const KEPT_FRAMES = 15;

const PATTERNS: [RegExp, string][] = [
  // Quoted text can contain quotes, so everything up to the last one goes. An apostrophe opens nothing.
  [/(?:["`“‘]|(?<![\p{L}\d])')(?:.*["`”’]|.*'(?!\p{L})|.*)/su, MASK],
  [/\b[a-z][a-z\d+.-]{0,20}:\/\/\S*[^\s.,)]/gi, MASK],
  [/\b(\w+=|Bearer |Basic )\S+/g, `$1${MASK}`],
  // The web token and the remote key have this form.
  [/[\w-]{32,}/g, MASK],
];

/** Hides the known secrets, and whatever could be an unknown one: quoted text, addresses, assignments and tokens. */
export function scrub(text: string, secrets: string[] = []): string {
  const masked = maskText(
    text,
    secrets.filter((secret) => text.includes(secret)),
  ).slice(0, READ_CHARACTERS);
  const hidden = PATTERNS.reduce((result, [pattern, mask]) => result.replace(pattern, mask), masked);
  // The first line gives the cause. Later ones tend to quote input.
  return hidden.replace(/\n.*/s, '').slice(0, KEPT_CHARACTERS).toWellFormed();
}

export interface ScrubbedError {
  text: string;
  code: string | undefined;
  /** Left out for an error that Lull expects, whose message is enough. */
  stack: string[] | undefined;
}

export function scrubError(error: unknown, secrets: string[] = []): ScrubbedError {
  if (!(error instanceof Error))
    return { text: `A value of type ${typeof error} was thrown.`, code: undefined, stack: undefined };
  const code = codeOf(error.cause) ?? codeOf(error);
  if (error instanceof LullError) return { text: scrub(error.message, secrets), code, stack: undefined };

  // A system error names its program or host without quotes.
  const call = 'syscall' in error && String(error.syscall).split(' ')[0];
  const text = scrub(call ? `${code} in ${call}` : `${error.name}: ${error.message}`, secrets);
  // The stack begins with the message, which could contain lines that look like frames.
  const stack = String(error.stack)
    .replace(error.message, '')
    .split('\n')
    .filter((line) => /^\s+at /.test(line))
    .slice(0, KEPT_FRAMES)
    .map((line) => line.trim().slice(0, KEPT_CHARACTERS));
  return { text, code, stack };
}

/** Every string in a request, since an error could repeat any of them. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
