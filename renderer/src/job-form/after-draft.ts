import { AFTER_OPTIONS, tryOr } from '@lull/core/internal/contract';
import type { AfterTarget, AfterValues } from '@lull/core/internal/contract';

/** One sentence of the form: this job waits for that job or pass to succeed, or to end. */
export interface AfterDraft {
  /** A job's number or `batch:NAME`, as picked or typed. */
  target: string;
  /** The job is not among those offered, so its number is typed. */
  isTyped: boolean;
  field: keyof AfterValues;
}

export const NEW_AFTER: AfterDraft = { target: '', isTyped: false, field: 'after' };

const FIELDS = ['after', 'afterEnd'] as const;

const parse = ({ target }: AfterDraft): AfterTarget[] | null =>
  tryOr(() => AFTER_OPTIONS.after.type.parse(target), null);

export function findAfterError(draft: AfterDraft): string | undefined {
  if (parse(draft)) return undefined;
  return draft.isTyped ? 'Give the number of a job, such as 12.' : 'Choose a job or a batch.';
}

export function afterDraftsOf(values: AfterValues): AfterDraft[] {
  return FIELDS.flatMap((field) =>
    (values[field] ?? []).map((target) => ({ ...NEW_AFTER, target: String(target), field })),
  );
}

/** Leaves out an empty list, and any sentence that has an error. */
export function readAfter(drafts: AfterDraft[]): AfterValues {
  const lists = FIELDS.map(
    (field) => [field, drafts.flatMap((draft) => (draft.field === field && parse(draft)) || [])] as const,
  );
  return Object.fromEntries(lists.filter(([, targets]) => targets.length > 0));
}
