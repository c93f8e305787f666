import {
  describeNeed,
  formatNeed,
  NEED_SYNTAXES,
  parseNeed,
  splitNeed,
  type NeedParts,
} from '@lull/core/internal/contract';

/** A need in the form. `usage` identifies its syntax. */
export interface NeedDraft {
  usage: string;
  argument: string;
}

export function syntaxOf({ usage }: NeedDraft): NeedParts['syntax'] {
  const syntax = NEED_SYNTAXES.find((each) => each.usage === usage);
  if (!syntax) throw new Error(`No need is written as ${usage}.`);
  return syntax;
}

export function needDraftOf(need: string): NeedDraft {
  const { syntax, argument } = splitNeed(need);
  return { usage: syntax.usage, argument };
}

/** Describes a need with its path as the user wrote it, since only the engine can resolve one. */
export function describeNeedText(need: string): string {
  return describeNeed(parseNeed(need, { cwd: '', resolvePath: (path) => path }));
}

/** Returns the need's text, or throws its field's error. */
export function readNeed(draft: NeedDraft): string {
  return formatNeed({ syntax: syntaxOf(draft), argument: draft.argument.trim() });
}
