/* oxlint-disable no-control-regex -- control characters are what this file reads */

/**
 * A control sequence with its parameters and final letter, a title or link, another escape, a character that has an
 * effect, or a stretch of those that have none.
 */
const CONTROL =
  /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\x08\r\x1b]|[\x00-\x07\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f]+/g;
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b\n]*\x1b?|[ -/]*)$/;
/** Past this length an escape is treated as text, or one that never ends would hide all that follows. */
const MAX_ESCAPE = 4096;

const STYLE = /\x1b\[[\d;]*m/g;

/** The terminal operations that Lull follows. */
export interface Printer {
  /** The text can have line feeds and tabs, and no other control character. */
  print: (text: string) => void;
  toLineStart: () => void;
  backspace: () => void;
  /** `whole` also erases what is before the cursor. */
  eraseLine: (whole: boolean) => void;
  setStyle: (parameters: string) => void;
  ignoresStyle: () => boolean;
}

/** One replacement is far quicker than a step for each colour. Beside other escapes it could complete a broken one. */
function withoutStyles(text: string): string {
  const plain = text.includes('\x1b') ? text.replace(STYLE, '') : text;
  return plain.includes('\x1b') ? text : plain;
}

/**
 * Sends text and its escapes to a printer. Returns an incomplete escape at the end, to prepend to the next
 * chunk.
 */
export function interpret(chunk: string, printer: Printer): string {
  const unfinished = UNFINISHED.exec(chunk.slice(-MAX_ESCAPE))?.[0] ?? '';
  const finished = chunk.slice(0, chunk.length - unfinished.length);
  const text = printer.ignoresStyle() ? withoutStyles(finished) : finished;
  let at = 0;
  for (const match of text.matchAll(CONTROL)) {
    const [control, parameters = '', letter] = match;
    if (match.index > at) printer.print(text.slice(at, match.index));
    at = match.index + control.length;

    if (control === '\r' || (letter === 'G' && Number(parameters) <= 1)) printer.toLineStart();
    else if (control === '\b') printer.backspace();
    else if (letter === 'K') printer.eraseLine(Number(parameters) > 0);
    else if (letter === 'm' && /^[\d;]*$/.test(parameters)) printer.setStyle(parameters);
  }
  if (at < text.length) printer.print(text.slice(at));
  return unfinished;
}
