import { FieldReader } from '../../data/fields.ts';
import type { FieldErrors } from '../../data/fields.ts';
import { BLANK_TIMING_VALUES, TIMING_EDITORS } from './timing-editors.tsx';
import type { TimingEditor, TimingValues } from './timing-editors.tsx';

/** A timing as it is being edited. Only the values of the editor named by `repeat` count. */
export interface TimingDraft extends TimingValues {
  repeat: keyof typeof TIMING_EDITORS;
}

export const BLANK_TIMING: TimingDraft = { ...BLANK_TIMING_VALUES, repeat: 'daily' };

export const REPEATS = Object.keys(TIMING_EDITORS) as TimingDraft['repeat'][];

export const editorOf = (repeat: TimingDraft['repeat']): TimingEditor => TIMING_EDITORS[repeat];

/** The expression is valid only when there are no errors. */
export function readTiming(draft: TimingDraft): { expression: string; errors: FieldErrors<TimingDraft> } {
  const fields = new FieldReader<TimingValues>(draft);
  return { expression: editorOf(draft.repeat).write(draft, fields), errors: fields.errors };
}

export function timingOf(expression: string): TimingDraft {
  const repeat = REPEATS.find((name) => editorOf(name).read(expression)) ?? 'cron';
  return { ...BLANK_TIMING, ...editorOf(repeat).read(expression), repeat, expression };
}
