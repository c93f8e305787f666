import {
  flagName,
  JOB_OPTION_LIST,
  JOB_OPTIONS,
  type JobOptionField,
  type OptionNaming,
} from '../../contract/index.ts';
import type { OptionWords } from './check.ts';

const flag = (field: JobOptionField): string => flagName(JOB_OPTIONS[field]);
const key = (field: JobOptionField): string =>
  JOB_OPTION_LIST.find((each) => each.field === field)?.key ?? field;
const label = (field: JobOptionField): string => `"${JOB_OPTIONS[field].label}"`;

export const OPTION_WORDS: Record<OptionNaming, OptionWords> = {
  flag: { name: flag, set: (field, value) => `add ${flag(field)}${value ? ` ${value}` : ''}` },
  key: {
    name: (field) => `"${key(field)}"`,
    set: (field, value = 'true') => `add "${key(field)}: ${value}"`,
  },
  option: {
    name: (field) => `The option ${key(field)}`,
    set: (field, value) =>
      value ? `set its option ${key(field)} to ${value}` : `turn on its option ${key(field)}`,
  },
  label: {
    name: label,
    set: (field, value) => (value ? `set ${label(field)} to ${value}` : `turn on ${label(field)}`),
  },
};
