import { abridge, isList, type BatchSpec } from '../../contract/index.ts';
import { pathOf } from './matcher.ts';

const OR_OVERWRITE = 'or let the batch overwrite it';

const WORDS = {
  'result-shared': (result: string, other = '') =>
    `Its result ${result} would also be that of ${other}. Leave one of the two out, or give their results different names`,
  'result-exists': (result: string) =>
    `Its result ${result} exists, and this batch did not make it. Move that file away, ${OR_OVERWRITE}`,
  'result-changed': (result: string) =>
    `Its result ${result} has been changed since this batch made it. Move that file away, ${OR_OVERWRITE}`,
  'result-is-input': () => `Its result would replace the file itself. Put results elsewhere, ${OR_OVERWRITE}`,
  'result-is-folder': (result: string) => `Its result ${result} is a folder. Move that away`,
  'result-invalid': (why: string) => why.replace(/\.$/, ''),
};

export type RefusalCode = keyof typeof WORDS;

/** Why a file may not run. `result` is its result's path or, if it can have none, the cause. */
export interface Refusal {
  code: RefusalCode;
  result: string;
  /** The file or line that would have the same result. */
  other?: string;
}

/** The refusals that `overwrite` lifts. */
export const IN_THE_WAY: RefusalCode[] = ['result-exists', 'result-changed', 'result-is-input'];

export const isRefusalCode = (code: string): code is RefusalCode => Object.hasOwn(WORDS, code);

export function problemOfRefusal(
  spec: BatchSpec,
  rel: string,
  { code, result, other = '' }: Refusal,
): { path: string; code: RefusalCode; detail: string } {
  const [path, rival] = isList(spec) ? [`"${rel}"`, `"${other}"`] : [pathOf(spec, rel), other];
  return { path, code, detail: JSON.stringify([result, rival]) };
}

export function describeRefusal(code: RefusalCode, detail: string): string {
  const [result, other] = JSON.parse(detail) as [string, string];
  return WORDS[code](abridge(result), abridge(other));
}
