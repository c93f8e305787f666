import { LIMITS } from '../base/limits.ts';
import type { OptionTable } from '../options/option-table.ts';
import { listOf, SWITCH } from '../options/value-types.ts';
import { filled } from '../protocol/schemas.ts';
import { atMost } from '../protocol/sizes.ts';
import { FILE_FILTERS } from './filters.ts';
import { LIST_SETTINGS } from './lists.ts';
import { HALT_AFTER } from './halt.ts';
import type { BatchSpec } from './models.ts';

const pattern = filled.max(...atMost(LIMITS.patternLength, 'characters each'));

// A file can be named "none".
const PATTERNS = { ...listOf(pattern, LIMITS.patterns), unsetBy: 'nothing' } as const;

export { describeHalt, HALT_AFTER, HALT_SAMPLE, isHaltDue, type BatchHalt } from './halt.ts';
export { FILE_FILTERS, FILTER_FIELDS, findFilterClash, type FileFilters } from './filters.ts';

/** Which files a batch takes, and when. */
export const BATCH_SETTINGS = {
  globs: {
    flag: '--glob <pattern>',
    label: 'Files',
    help: 'take only matching files; a pattern with no slash matches at any depth',
    type: PATTERNS,
  },
  excludes: {
    flag: '--exclude <pattern>',
    label: 'Except',
    help: 'leave out matching files and folders',
    type: PATTERNS,
  },
  ...FILE_FILTERS,
  hidden: {
    flag: '--hidden',
    label: 'Hidden files',
    help: 'also take files whose name starts with a dot',
    type: SWITCH,
  },
  watch: { flag: '--watch', label: 'Watching', help: 'keep taking files as they arrive', type: SWITCH },
  again: {
    flag: '--again',
    label: 'Every file each time',
    help: 'also take the files or lines that are done',
    type: SWITCH,
  },
  redoMoved: {
    flag: '--redo-moved',
    label: 'Moved files again',
    help: 'take a done file again when it is moved or renamed',
    type: SWITCH,
  },
  overwrite: {
    flag: '--overwrite',
    label: 'Overwrite',
    help: 'let a result replace its input, or a file that this batch did not make',
    type: SWITCH,
  },
  haltAfter: {
    flag: '--halt-after <failures>',
    label: 'Halt after',
    help: 'pause the batch after this many failures, such as 5 or 10%',
    type: HALT_AFTER,
  },
  ...LIST_SETTINGS,
} as const satisfies OptionTable &
  Record<Exclude<keyof BatchSpec, 'name' | 'folder' | 'job' | 'earlierPlaceholders'>, unknown>;
