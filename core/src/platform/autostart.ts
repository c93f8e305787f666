// The desktop app writes this file itself.
export { loginEntryFile } from './linux/login-entry.ts';
