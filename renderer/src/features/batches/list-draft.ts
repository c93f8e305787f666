import { STORED_LINES } from '@lull/core/internal/contract';
import type { BatchSpec, GivenLines } from '@lull/core/internal/contract';
import type { FieldReader } from '../../data/fields.ts';

/** What a batch takes and, if that is a list, its fields. */
export interface ListDraft {
  source: 'folder' | 'paste' | 'file';
  listText: string;
  listFile: string;
  /** Where its jobs run. */
  listFolder: string;
  zero: boolean;
  colsep: string;
  /** The batch has lines of its own, so none need be pasted. */
  hasLines: boolean;
  dropOthers: boolean;
}

export const BLANK_LIST: ListDraft = {
  source: 'folder',
  listText: '',
  listFile: '',
  listFolder: '',
  zero: false,
  colsep: '',
  hasLines: false,
  dropOthers: false,
};

export function listDraftOf({ from, folder, zero = false, colsep = '' }: BatchSpec): ListDraft {
  if (from === undefined) return BLANK_LIST;
  const origin =
    from === STORED_LINES
      ? { source: 'paste' as const, hasLines: true }
      : { source: 'file' as const, listFile: from };
  return { ...BLANK_LIST, ...origin, listFolder: folder, zero, colsep };
}

const hasPaste = ({ source, listText }: ListDraft): boolean => source === 'paste' && listText.trim() !== '';

export function readListSettings(
  draft: ListDraft,
  fields: Pick<FieldReader<ListDraft>, 'required' | 'refuse'>,
): Pick<BatchSpec, 'folder' | 'from' | 'zero' | 'colsep'> {
  const { source, listFolder, zero, colsep, hasLines } = draft;
  if (source === 'paste' && !hasLines && !hasPaste(draft))
    fields.refuse('listText', 'Paste or type the list, one item on each line.');
  return {
    folder: listFolder.trim() || '~',
    from:
      source === 'file' ? fields.required('listFile', 'Choose the file that holds the list.') : STORED_LINES,
    // A paste ends its lines with line breaks, also for a batch whose pipe did not.
    zero: zero && (source === 'file' || (hasLines && !hasPaste(draft))),
    colsep: colsep || undefined,
  };
}

/** What goes beside the spec in a call. */
export function readPaste(draft: ListDraft): { lines?: GivenLines; dropOthers?: boolean } {
  return hasPaste(draft) ? { lines: { text: draft.listText }, dropOthers: draft.dropOthers } : {};
}
