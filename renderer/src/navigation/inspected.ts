import { flushSync } from 'react-dom';
import { setFields } from '../data/address.ts';
import type { HistoryMode } from '../data/address.ts';
import { INSPECTOR_FIELDS, numberField, readField, useAddressField } from './address-field.ts';

const JOB_FIELD = numberField('job');

/** Where in a job's output the inspector opens. */
export interface OutputPlace {
  /** Which of the job's runs, counting from 1. */
  run?: number;
  line?: number;
  find?: string;
}

let opener: Element | null = null;

/** Opens a job in the inspector, beside whichever screen is in view. */
export function inspect(jobId: number, place: OutputPlace = {}, mode: HistoryMode = 'push'): void {
  opener = document.activeElement;
  const { run, line, find } = place;
  const hasPlace = (run ?? line ?? find) !== undefined;
  if (!hasPlace && jobId === readField(JOB_FIELD)) return;
  const fields = {
    job: String(jobId),
    run: run?.toString(),
    line: line?.toString(),
    find: find || undefined,
  };
  setFields(hasPlace ? { ...fields, tab: undefined } : fields, mode);
}

/** Also moves the focus to the inspector. For callers that have no list in which the focus should stay. */
export function inspectAndFocus(jobId: number, place?: OutputPlace): void {
  flushSync(() => inspect(jobId, place));
  document.querySelector('aside')?.focus();
}

/** Closes the inspector and restores the focus, which would otherwise be lost with the panel. */
export function leaveInspector(): void {
  const hadFocus = Boolean(document.activeElement?.closest('aside'));
  // In a narrow window the screen is hidden, and cannot take the focus, until the inspector has gone.
  flushSync(() => setFields(Object.fromEntries(INSPECTOR_FIELDS.map((name) => [name, undefined])), 'push'));
  if (hadFocus) {
    document.querySelector('main')?.focus();
    // If the opener has been unmounted, this does nothing and the focus stays on the screen.
    if (opener instanceof HTMLElement) opener.focus();
  }
}

export function useInspected(): number | null {
  return useAddressField(JOB_FIELD)[0] ?? null;
}
