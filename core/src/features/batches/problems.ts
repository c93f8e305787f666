import {
  codeOf,
  formatCount,
  LIMITS,
  messageOf,
  plural,
  type BatchProblem,
  type ItemNoun,
} from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { describeRefusal, isRefusalCode, type RefusalCode } from './refusal-words.ts';

/** How many of a batch's problems are listed. The rest are only counted. */
export const PROBLEMS_LISTED = 20;

const WORDS = {
  denied: 'You do not have permission to read it',
  missing: 'It does not exist',
  'link-loop': 'It is a link that forms a loop',
  'folder-link': 'It is a link to a folder, which is not followed',
  'broken-link': 'It is a broken link',
  'not-utf8': 'Its name is not UTF-8. Rename it',
  'being-written': 'A program still has it open for writing',
  future: 'It is dated in the future, so its age is not known. Give it a date that has passed',
  downloading: 'It is still being downloaded',
};

const LINE_WORDS = {
  'not-address': 'does not make an address that starts with http:// or https://',
  'few-columns': 'lacks a column that a placeholder names',
};
export type LineProblem = keyof typeof LINE_WORDS;

const QUOTED_LENGTH = 80;

/** An SQL condition. A batch comes back by itself to a hung mount, and to a file that its watch awaits. */
export const IS_LEFT_OUT = `code NOT IN ('hung', 'awaited')`;

/** A file or folder that a pass left out. When `code` is `other`, `detail` is the system's message. */
export interface ProblemFacts {
  path: string;
  code: keyof typeof WORDS | LineProblem | RefusalCode | 'other';
  detail?: string | null;
}

export type StoredProblem = Omit<ProblemFacts, 'code'> & { code: ProblemFacts['code'] | 'awaited' };

const BY_ERROR: Record<string, ProblemFacts['code']> = {
  EACCES: 'denied',
  EPERM: 'denied',
  ENOENT: 'missing',
  ELOOP: 'link-loop',
};

export function problemOf(path: string, error: unknown): ProblemFacts {
  const remedy = platform.explainDenial?.(messageOf(error), path);
  if (remedy) return { path, code: 'other', detail: remedy };
  const code = BY_ERROR[codeOf(error) ?? ''];
  return code ? { path, code } : { path, code: 'other', detail: messageOf(error) };
}

/** Problems are listed by `path`, so the line's number is padded. */
export function problemAtLine(number: number, code: LineProblem, line: string): ProblemFacts {
  const detail = line.length > QUOTED_LENGTH ? `${line.slice(0, QUOTED_LENGTH).toWellFormed()}…` : line;
  return { path: String(number).padStart(String(LIMITS.listLines).length, '0'), code, detail };
}

export const describeLeftOut = (count: number, noun: ItemNoun): string =>
  noun === 'line' ? plural(count, noun) : plural(count, 'file or folder', 'files or folders');

export function describeProblem({ path, code, detail }: ProblemFacts): BatchProblem {
  if (isRefusalCode(code)) return { path, message: describeRefusal(code, detail ?? '') };
  if (code === 'not-address' || code === 'few-columns')
    return { path: `line ${formatCount(Number(path))}`, message: `"${detail}" ${LINE_WORDS[code]}` };
  return { path, message: code === 'other' ? (detail ?? '') : WORDS[code] };
}
