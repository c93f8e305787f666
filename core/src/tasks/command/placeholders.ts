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
const SHELL = /^(ba|da|a|k|z)?sh$/;
const BEFORE_INNER_SCRIPT = /(?:^|[\s;&|(/])(?:ba|da|a|k|z)?sh\s+(?:-\w+\s+)*-\w*c\w*\s+$/;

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
    const before = line.slice(0, at);
    // The script of an inner shell gets the variable and not its value, or that shell would parse the name.
    const inner = !quoted && /['"]/.test(token) && BEFORE_INNER_SCRIPT.test(before);

    if (token === "'" && !quoted) {
      token = /^'[^']*'?/.exec(line.slice(at))?.[0] ?? token;
      result += inner
        ? `'${referToVariables(token.slice(1, -1))}${token.slice(-1)}`
        : fill(token, (part) => `'${refer(part, false)}'`);
    } else if (inner) {
      token = /^"(?:[^"\\]|\\[^])*"?/.exec(line.slice(at))?.[0] ?? token;
      result += `"${referToVariables(token.slice(1, -1), (part) => reference(part).replace(/["$]/g, '\\$&'))}${token.slice(-1)}`;
    } else if (token === '#' && !quoted && /(^|\s)$/.test(before)) {
      token = /^.*/.exec(line.slice(at))?.[0] ?? token;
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

/** A batch's command for one file. It is to be run with `fileVariables` set. */
export function commandFor(command: Command, file: BatchFile): Command {
  if (typeof command === 'string') {
    return process.platform === 'win32'
      ? fill(command, (part) => `%${VARIABLES[part]}%`)
      : referToVariables(command);
  }
  const parts = partsOf(file);
  const shellAt = command.findIndex((word) => SHELL.test(basename(word)));
  const flagAt =
    shellAt < 0 ? -1 : command.findIndex((word, index) => index > shellAt && /^-[a-z]*c[a-z]*$/.test(word));
  return command.map((word, index) =>
    flagAt >= 0 && index === flagAt + 1 ? referToVariables(word) : fill(word, (part) => parts[part]),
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
