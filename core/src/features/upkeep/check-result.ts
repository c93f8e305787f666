import type { Check } from '../../contract/index.ts';

/** The result of one of the doctor's checks. */
export type CheckResult = Omit<Check, 'name'>;

export const passed = (message: string): CheckResult => ({ status: 'ok', message, hint: null });

const withHint =
  (status: Check['status']) =>
  (message: string, hint: Check['hint'], code?: Check['code']): CheckResult => ({
    status,
    message,
    hint,
    code,
  });
export const warning = withHint('warning');
export const failed = withHint('failed');
