import {
  describeError,
  describeNeed,
  formatNeed,
  NEED_SYNTAXES,
  onLapseOfSyntax,
  parseBytes,
  parseNeed,
  splitNeed,
} from '@lull/core/internal/contract';
import type { Action, JobSpec, NeedParts } from '@lull/core/internal/contract';

/** A need in the form. `usage` identifies its syntax. */
export interface NeedDraft {
  usage: string;
  /** Where the syntax takes a size and a folder, only the folder. */
  argument: string;
  size: string;
  /** It must hold during the run too. */
  during: boolean;
}

export const NEW_NEED: NeedDraft = { usage: 'path:PATH', argument: '', size: '', during: false };

export function syntaxOf({ usage }: NeedDraft): NeedParts['syntax'] {
  const syntax = NEED_SYNTAXES.find((each) => each.usage === usage);
  if (!syntax) throw new Error(`No need is written as ${usage}.`);
  return syntax;
}

const hasSize = ({ argument }: NeedParts['syntax']): boolean => argument?.control === 'size-and-folder';

function needDraftOf(need: string, during: boolean): NeedDraft {
  const { syntax, argument } = splitNeed(need);
  const colon = hasSize(syntax) ? argument.indexOf(':') : -1;
  const size = argument.slice(0, Math.max(0, colon));
  return { usage: syntax.usage, argument: argument.slice(colon + 1), size, during };
}

export function needDraftsOf(spec: JobSpec): NeedDraft[] {
  return [
    ...(spec.needs ?? []).map((need) => needDraftOf(need, false)),
    ...(spec.while ?? []).map((need) => needDraftOf(need, true)),
  ];
}

/** Describes needs with their paths as the user wrote them, since only the engine can resolve one. */
export function describeNeeds(needs: string[] = []): string | null {
  const context = { cwd: '', resolvePath: (path: string) => path };
  return needs.map((need) => describeNeed(parseNeed(need, context))).join(', ') || null;
}

function textOf(draft: NeedDraft): string {
  const [syntax, argument] = [syntaxOf(draft), draft.argument.trim()];
  // The syntax wants a digit first, and a size may be written as .5G.
  const size = draft.size.trim().replace(/^\./, '0.');
  return formatNeed({ syntax, argument: hasSize(syntax) ? `${size}:${argument}` : argument });
}

function errorOf(read: () => unknown): string | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}

/** What is wrong with each of a need's fields. */
export function checkNeed(draft: NeedDraft): { argument?: string; size?: string } {
  if (!hasSize(syntaxOf(draft))) return { argument: errorOf(() => textOf(draft)) };
  return {
    size: draft.size.trim() === '' ? 'Give a size, such as 10G.' : errorOf(() => parseBytes(draft.size)),
    argument:
      draft.argument.trim() === '' ? 'Give a folder on the drive that must have the space.' : undefined,
  };
}

export const findNeedError = (drafts: NeedDraft[]): string | undefined =>
  drafts.flatMap((draft) => Object.values(checkNeed(draft))).find(Boolean);

/** Throws unless `findNeedError` finds nothing. With `canWatch` false, every need is only waited for. */
export function readNeeds(drafts: NeedDraft[], canWatch: boolean): Pick<JobSpec, 'needs' | 'while'> {
  const groups = Object.groupBy(drafts, ({ during }) => (during && canWatch ? 'while' : 'needs'));
  return { needs: groups.needs?.map(textOf), while: groups.while?.map(textOf) };
}

/** What happens to a run when this need stops holding. */
export function describeOnLapse(draft: NeedDraft, action: Action, failsOnCrash: boolean): string {
  if (onLapseOfSyntax(syntaxOf(draft)) === 'interrupt')
    return failsOnCrash
      ? 'If it is lost, the run is stopped and the job fails, as after a crash.'
      : 'If it is lost, the run is stopped, and starts over when it is back. That uses up no attempt.';
  return action === 'command'
    ? 'If it stops holding, the run is paused until it holds again.'
    : 'Only a command can be paused, so this job is left to finish if it stops holding.';
}
