import { printable } from './printing.ts';

const FIRST_PICTURE = 0x2400;

/** Like `printable`, for a name that must not pass for another: a line break shows as ␊, and not as a space. */
export function showControls(text: string): string {
  const picture = (control: string): string =>
    control < ' ' ? String.fromCharCode(FIRST_PICTURE + control.charCodeAt(0)) : control;
  return printable(text.replace(/\p{Cc}/gu, picture));
}
