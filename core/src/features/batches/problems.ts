import { codeOf, messageOf, type BatchProblem } from '../../contract/index.ts';

const WORDS = {
  denied: 'You may not read it',
  missing: 'It is not there',
  'link-loop': 'It is a link that leads round in a circle',
  'folder-link': 'It is a link to a folder, which is not followed',
  'broken-link': 'It is a link to nothing',
  'not-utf8': 'Its name is not UTF-8. Rename it',
};

/** A file or folder that a pass could not take. For any `other` error, `detail` is the system's message. */
export interface ProblemFacts {
  path: string;
  code: keyof typeof WORDS | 'other';
  detail?: string | null;
}

const BY_ERROR: Record<string, ProblemFacts['code']> = {
  EACCES: 'denied',
  EPERM: 'denied',
  ENOENT: 'missing',
  ELOOP: 'link-loop',
};

export function problemOf(path: string, error: unknown): ProblemFacts {
  const code = BY_ERROR[codeOf(error) ?? ''];
  return code ? { path, code } : { path, code: 'other', detail: messageOf(error) };
}

export function describeProblem({ path, code, detail }: ProblemFacts): BatchProblem {
  return { path, message: code === 'other' ? (detail ?? '') : WORDS[code] };
}
