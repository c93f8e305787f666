import { PLACEHOLDER } from '@lull/core/internal/contract';
import type { SpecDraft } from '../../job-form/spec-draft.ts';

/** A batch's `out`, as a folder and the path of each result within it. */
export interface ResultDraft {
  resultsFolder: string;
  resultName: string;
}

export const MIRRORED = '{reldir}/{name}';

export const WRITES_OUT = /(?<![${])\{out\}/;

const PLACEHOLDERS = new RegExp(PLACEHOLDER, 'g');
/** These two are full paths, and bring their own slash. */
const STARTS_AT_FILE = /^\{(?:dir)?\}/;
const MIRRORS = /^\{(?:reldir\}\/|rel\})/;
const WITH_ENDING = /^(?:\{rel\}|(\{(?:reldir|dir)\}\/|)(?:\{name\}|\{stem\}\.([^/{}]+)))$/;

export function splitOut(out: string): ResultDraft {
  if (out === '') return { resultsFolder: '', resultName: MIRRORED };
  const at = [...out.matchAll(PLACEHOLDERS)].find(([, literal]) => !literal)?.index ?? out.length;
  const cut = STARTS_AT_FILE.test(out.slice(at)) ? at : out.lastIndexOf('/', at) + 1;
  const folder = out.slice(0, cut).replace(/(?<=.)\/$/, '');
  return {
    resultsFolder: folder.replace(PLACEHOLDERS, (found, literal?: string) => literal ?? found),
    resultName: out.slice(cut),
  };
}

/** Blank when the batch has no results. */
export function joinOut({ resultsFolder, resultName }: ResultDraft): string {
  const name = resultName.trim() || MIRRORED;
  // The name of a folder is text, even if it looks like a placeholder.
  const folder = resultsFolder.trim().replace(PLACEHOLDERS, (found) => `{${found}}`);
  if (folder === '') return MIRRORS.test(name) ? '' : name;
  return `${folder.replace(/\/+$/, '')}${STARTS_AT_FILE.test(name) ? '' : '/'}${name}`;
}

/** Results that were beside their files are mirrored once they have a folder. */
export function withResultsFolder(draft: ResultDraft, resultsFolder: string): ResultDraft {
  if (draft.resultsFolder !== '') return { resultsFolder, resultName: draft.resultName };
  return {
    resultsFolder,
    resultName: draft.resultName.replace(/^\{dir\}/, '{reldir}').replace(/^\{\}/, '{rel}'),
  };
}

/** Blank if each result has its file's ending. Null if the name is more than a choice of ending. */
export function endingOf(resultName: string): string | null {
  const found = WITH_ENDING.exec(resultName);
  return found && (found[2] ?? '');
}

export function withEnding(resultName: string, typed: string): string {
  const within = WITH_ENDING.exec(resultName)?.[1] ?? '{reldir}/';
  const ending = typed.replace(/^\.+|[\s/{}]/g, '');
  return within + (ending === '' ? '{name}' : `{stem}.${ending}`);
}

/** The pattern with each file's whole name in place of its stem. Null if it has no stem. */
export function keepingEndings(resultName: string): string | null {
  const kept = resultName.replace(PLACEHOLDERS, (found) => (found === '{stem}' ? '{name}' : found));
  return kept === resultName ? null : kept;
}

/** The draft with `out` among its job's options. A template that was not edited keeps its spelling. */
export function withOut<Draft extends SpecDraft & ResultDraft>(draft: Draft): Draft {
  const typed = joinOut(draft);
  const out = draft.out !== '' && joinOut(splitOut(draft.out)) === typed ? draft.out : typed;
  return { ...draft, out, extraOptions: [...draft.extraOptions, 'out'] };
}
