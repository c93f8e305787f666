import { basename, dirname, parse } from 'node:path';
import {
  findSites,
  formatCommand,
  PLACEHOLDER,
  precedesScript,
  type CommandPayload,
  type Quoting,
} from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { isLiteralColumn, partsOfLine, sampleLine } from './line-parts.ts';

type Command = CommandPayload['command'];
type BatchFile = NonNullable<CommandPayload['file']>;

/** What the placeholders stand for: a batch's file or a list's line, and `{out}`. One with no value stays text. */
export type Item = Partial<BatchFile> & {
  line?: string | undefined;
  colsep?: string | undefined;
  out?: string | undefined;
};

/** The fields of a payload that say which file or line it is for. */
export type ItemFields = { [Field in 'file' | 'line' | 'colsep']?: CommandPayload[Field] | undefined };

export function itemIn({ file, line, colsep }: ItemFields, out?: string): Item {
  return { ...file, line, colsep, out };
}

type Part = '' | 'dir' | 'name' | 'stem' | 'ext' | 'rel' | 'reldir' | 'out' | `${number}`;
type Parts = Partial<Record<Part, string>>;

function variableOf(part: Part, { line }: Item): string {
  if (part === 'out') return 'LULL_OUT';
  return `LULL_${line === undefined ? 'FILE' : 'LINE'}${part && `_${part.toUpperCase()}`}`;
}

function partsOf({ line, colsep, path, rel, out }: Item): Parts {
  const parts: Parts = out === undefined ? {} : { out };
  if (line !== undefined) return { ...parts, ...partsOfLine({ line, colsep }) };
  if (path === undefined || rel === undefined) return parts;
  const { name: stem, ext } = parse(path);
  const ofName = { name: basename(path), stem, ext: ext.slice(1) };
  return { ...parts, '': path, dir: dirname(path), ...ofName, rel, reldir: dirname(rel) };
}

export function fileVariables(item: Item, { variablesForShell } = platform): Record<string, string> {
  return Object.fromEntries(
    Object.entries(partsOf(item)).flatMap(([part, value = '']) => {
      const name = variableOf(part as Part, item);
      return [[name, value], ...Object.entries(variablesForShell?.(name, value) ?? {})];
    }),
  );
}

type Replace = (part: Part, value: string, isLast: boolean) => string;

function fill(text: string, item: Item, replace: Replace = (_part, value) => value): string {
  const parts = partsOf(item);
  const staysText = (part: Part): boolean =>
    (part === 'ext' || part === 'reldir') && !item.extended && item.line === undefined;
  return text.replace(
    new RegExp(PLACEHOLDER, 'g'),
    (found, literal: string | undefined, name: Part, at: number) => {
      const part = (literal?.slice(1, -1) ?? name) as Part;
      const value = parts[part];
      if (item.line !== undefined && literal && isLiteralColumn(literal)) return literal;
      return value === undefined || staysText(part)
        ? found
        : (literal ?? replace(part, value, at + found.length === text.length));
    },
  );
}

/** For text that no shell reads. */
export function fillPlaceholders(text: string, item: Item): string {
  return fill(text, item);
}

/** The longer form gives one word inside double quotes and outside them alike. */
function reference(name: string, quoting: Quoting): string {
  if (quoting === 'here-document') return `\${${name}}`;
  return quoting === 'single' ? `'\${${name}+"$${name}"}'` : `\${${name}+"$${name}"}`;
}

/** Escapes text so that, within these quotes, the shell passes it on unchanged. */
function escapeFor(text: string, quoting: Quoting): string {
  if (quoting === 'double') return text.replace(/["$`\\]/g, '\\$&');
  const escaped = text.replaceAll("'", `'\\''`);
  return quoting === 'single' ? escaped : `'${escaped}'`;
}

/**
 * Puts variables in place of a shell line's placeholders, so that the shell never parses a file's name. The script of
 * an inner shell gets the variable and not its value, or that shell would parse the name.
 */
function replacePlaceholders(
  line: string,
  item: Item,
  writeOut?: (value: string, quoting: Quoting) => string,
): string {
  let [result, from] = ['', 0];
  for (const { at, text, quoting, outer } of findSites(line)) {
    result += line.slice(from, at);
    result += fill(text, item, (part, value) =>
      writeOut && outer.length === 0 && quoting !== 'here-document'
        ? writeOut(value, quoting)
        : outer.reduce(escapeFor, reference(variableOf(part, item), quoting)),
    );
    from = at + text.length;
  }
  return result + line.slice(from);
}

/** The command for one item. It must run with `fileVariables` set. */
export function commandFor(command: Command, item: Item, { referToVariable } = platform): Command {
  if (typeof command === 'string') {
    if (!referToVariable) return replacePlaceholders(command, item);
    return command
      .split('"')
      .map((piece, index) =>
        fill(piece, item, (part, value, isLast) =>
          referToVariable(
            variableOf(part, item),
            value,
            index % 2 === 0 ? 'bare' : isLast ? 'quoted-last' : 'quoted',
          ),
        ),
      )
      .join('"');
  }
  const isScript = (index: number): boolean =>
    precedesScript(`${command.slice(Math.max(0, index - 100), index).join(' ')} `);
  return command.map((word, index) =>
    PLACEHOLDER.test(word) && isScript(index) ? replacePlaceholders(word, item) : fill(word, item),
  );
}

/** The command with the item's names written out, for a person to read. It is never run. */
export function previewCommand(command: Command, item: Item): Command {
  if (typeof command !== 'string') return command.map((word) => fill(word, item));
  const isPlain = (value?: string): boolean => value === undefined || formatCommand([value]) === value;
  if ([item.path, item.line, item.out].every(isPlain)) return fill(command, item);
  return replacePlaceholders(command, item, (value, quoting) =>
    quoting === 'bare' ? formatCommand([value]) : escapeFor(value, quoting),
  );
}

function mentions(command: Command, item: Item, variable: RegExp): boolean {
  const named = (part: Part): string => ` ${variableOf(part, item)} `;
  return [command].flat().some((text) => variable.test(fill(text, item, named)));
}

export function namesTheFile(command: Command): boolean {
  return mentions(command, { path: '', rel: '', extended: true }, /LULL_FILE/);
}

export const namesTheLine = (command: Command, colsep: string | undefined): boolean =>
  mentions(command, { line: sampleLine('', colsep), colsep }, /LULL_LINE/);

export function namesTheResult(command: Command): boolean {
  return mentions(command, { out: '' }, /LULL_OUT\b/);
}
