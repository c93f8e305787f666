import {
  describeError,
  FILE_FILTERS,
  FILTER_FIELDS,
  findFilterClash,
  listOptions,
} from '@lull/core/internal/contract';
import type { FileFilters } from '@lull/core/internal/contract';
import type { FieldReader } from '../../data/fields.ts';
import { optionDraftOf, readOptions } from '../../job-form/option-draft.ts';
import type { OptionDraft } from '../../job-form/option-draft.ts';

export type FilterField = keyof FileFilters;

export interface FilterDraft extends OptionDraft<typeof FILE_FILTERS> {
  /** The filters that the form shows. */
  filters: FilterField[];
}

export const FILTER_EXAMPLES: Record<FilterField, string> = {
  olderThanMs: '30d',
  newerThanMs: '7d',
  minSizeBytes: '1M',
  maxSizeBytes: '2G',
};

export function filterDraftOf(values: FileFilters): FilterDraft {
  const filters = FILTER_FIELDS.filter((field) => values[field] !== undefined);
  return { ...optionDraftOf(FILE_FILTERS, values), filters };
}

export function readFilters<Draft extends FilterDraft>(
  draft: Draft,
  fields: FieldReader<Draft>,
): FileFilters {
  const shown = listOptions(FILE_FILTERS).filter(({ field }) => draft.filters.includes(field));
  const values = readOptions(shown, draft, fields) as FileFilters;
  for (const { field } of shown) {
    const what = field.endsWith('Ms') ? 'an age' : 'a size';
    if (values[field] === undefined) fields.refuse(field, `Give ${what}, such as ${FILTER_EXAMPLES[field]}.`);
  }
  const clash = findFilterClash(values);
  if (clash) fields.refuse(clash.field, describeError(clash.error));
  return values;
}
