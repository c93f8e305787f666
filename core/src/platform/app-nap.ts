import { tryOr } from '../contract/index.ts';
import { platform } from './current.ts';

/** For the desktop app. Where koffi does not load, the app still works, with timers that may be late. */
export function preventAppNap(): void {
  tryOr(() => platform.preventAppNap?.(), null);
}
