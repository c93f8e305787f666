import { basename, dirname, parse } from 'node:path';
import { formatCommand, type CommandPayload } from '../../contract/index.ts';

type Command = CommandPayload['command'];
export type BatchFile = NonNullable<CommandPayload['file']>;

const VARIABLES = {
  '': 'LULL_FILE',
  dir: 'LULL_FILE_DIR',
  name: 'LULL_FILE_NAME',
  stem: 'LULL_FILE_STEM',
  rel: 'LULL_FILE_REL',
};
type Part = keyof typeof VARIABLES;

/** A doubled placeholder, which is a literal one, or a placeholder that is not the shell's own `${…}`. */
const PLACEHOLDER = /\{(\{(?:dir|name|stem|rel|)\})\}|(?<!\$)\{(dir|name|stem|rel|)\}/;
const SHELL = String.raw`(?:(?:ba|da|a|k|z)?sh|\$\{?(?:SHELL|BASH)\}?"?)`;
const OPTIONS = String.raw`(?:(?:[-+]\w*[oO]\s+\w+|[-+][-\w]*)\s+)*`;
/** The words of an inner shell up to its script, as in `bash -euo pipefail -c `. */
const BEFORE_SCRIPT = new RegExp(String.raw`(?:^|[\s;&|(/"])${SHELL}\s+${OPTIONS}-\w*c\w*\s+${OPTIONS}$`);
const WORD_PIECES = /'[^']*'?|"(?:[^"\\]|\\[^])*"?|(?:[^\s'"\\;&|()<>]|\\[^])+/gy;

function partsOf({ path, rel }: BatchFile): Record<Part, string> {
  return { '': path, dir: dirname(path), name: basename(path), stem: parse(path).name, rel };
}

export function fileVariables(file: BatchFile): Record<string, string> {
  return Object.fromEntries(
    Object.entries(partsOf(file)).map(([part, value]) => [VARIABLES[part as Part], value]),
  );
}

function fill(text: string, replace: (part: Part) => string): string {
  return text.replace(
    new RegExp(PLACEHOLDER, 'g'),
    (_, literal: string | undefined, part: Part) => literal ?? replace(part),
  );
}

/** This form gives one word inside double quotes and outside them alike. */
const reference = (part: Part): string => `\${${VARIABLES[part]}+"$${VARIABLES[part]}"}`;

const TOKEN = new RegExp(String.raw`${PLACEHOLDER.source}|\\[^]|\$\(|[^]`, 'y');

/** The script of an inner shell gets the variable and not its value, or that shell would parse the name. */
function referInScript(piece: string): string {
  const escaped = (part: Part): string => reference(part).replace(/["$]/g, '\\$&');
  if (!/^['"]/.test(piece)) return fill(piece, (part) => `'${reference(part)}'`);
  return (
    piece.charAt(0) +
    referToVariables(piece.slice(1, -1), piece.startsWith('"') ? escaped : reference) +
    piece.slice(-1)
  );
}

/** Takes a here-document that begins after this line. Quotes mean nothing in one, and a quoted one expands nothing. */
function takeHereDocument(before: string, rest: string): [original: string, changed: string] | null {
  const [, quote, end] = /(?<!<)<<-?\s*(['"\\]?)(\w+)[^\n]*$/.exec(before) ?? [];
  const body = end && new RegExp(String.raw`^[^]*?\n\t*${end}(?=\n|$)`).exec(rest)?.[0];
  return body ? [body, quote ? body : fill(body, (part) => `\${${VARIABLES[part]}}`)] : null;
}

/** Puts variables in place of a shell line's placeholders. A name never enters the line, so it is never parsed. */
function referToVariables(
  line: string,
  refer: (part: Part, inDoubleQuotes: boolean) => string = reference,
): string {
  const nesting: string[] = [];
  let result = '';
  for (let at = 0; at < line.length;) {
    TOKEN.lastIndex = at;
    let token = TOKEN.exec(line)?.[0] ?? '';
    const quoted = nesting.at(-1) === '"';
    const [before, rest] = [line.slice(Math.max(0, at - 500), at), line.slice(at)];
    const startsWord = !quoted && /(^|\s)$/.test(before);
    const script =
      startsWord && /^[^-+]/.test(token) && BEFORE_SCRIPT.test(before) ? rest.match(WORD_PIECES) : null;
    const hereDocument = token === '\n' && !quoted ? takeHereDocument(before, rest) : null;

    if (script) {
      token = script.join('');
      result += script.map(referInScript).join('');
    } else if (hereDocument) {
      token = hereDocument[0];
      result += hereDocument[1];
    } else if (token === "'" && !quoted) {
      token = /^'[^']*'?/.exec(rest)?.[0] ?? token;
      result += fill(token, (part) => `'${refer(part, false)}'`);
    } else if (token === '#' && startsWord) {
      token = /^.*/.exec(rest)?.[0] ?? token;
      result += token;
    } else {
      if ((token === '"' && quoted) || (token === ')' && !quoted)) nesting.pop();
      else if (token === '"' || token === '$(' || (token === '(' && !quoted)) nesting.push(token);
      result += fill(token, (part) => refer(part, quoted));
    }
    at += token.length;
  }
  return result;
}

/** cmd.exe expands a variable before it parses the line, so outside quotes a space or & in a name would count. */
export function referForCmd(line: string): string {
  return line
    .split('"')
    .map((piece, index) =>
      fill(piece, (part) => (index % 2 ? `%${VARIABLES[part]}%` : `"%${VARIABLES[part]}%"`)),
    )
    .join('"');
}

/** A batch's command for one file. It is to be run with `fileVariables` set. */
export function commandFor(command: Command, file: BatchFile): Command {
  if (typeof command === 'string') {
    return process.platform === 'win32' ? referForCmd(command) : referToVariables(command);
  }
  const parts = partsOf(file);
  const isScript = (index: number): boolean => BEFORE_SCRIPT.test(`${command.slice(0, index).join(' ')} `);
  return command.map((word, index) =>
    isScript(index) ? referToVariables(word) : fill(word, (part) => parts[part]),
  );
}

/** The command with the file's name written out, for a person to read. It is never run. */
export function illustrate(command: Command, file: BatchFile): Command {
  const parts = partsOf(file);
  if (typeof command !== 'string') return command.map((word) => fill(word, (part) => parts[part]));
  if (formatCommand([file.path]) === file.path) return fill(command, (part) => parts[part]);
  return referToVariables(command, (part, inDoubleQuotes) =>
    inDoubleQuotes ? parts[part].replace(/["$`\\]/g, '\\$&') : formatCommand([parts[part]]),
  );
}

export function namesTheFile(command: Command): boolean {
  return [command].flat().some((text) => fill(text, () => 'LULL_FILE').includes('LULL_FILE'));
}
