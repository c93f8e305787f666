import type { Check } from '../../contract/index.ts';

/** What one of the doctor's checks found. */
export type Finding = Omit<Check, 'name'>;

export const fine = (message: string): Finding => ({ status: 'ok', message, hint: null });
export const warning = (message: string, hint: string, code?: Check['code']): Finding => ({
  status: 'warning',
  message,
  hint,
  code,
});
export const failed = (message: string, hint: string): Finding => ({ status: 'failed', message, hint });
