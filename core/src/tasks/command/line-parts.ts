import { basename, dirname, parse, posix } from 'node:path';
import { PLACEHOLDER, tryOr } from '../../contract/index.ts';

/** A line of a batch's list, with the text that splits it into columns. */
export interface ListItem {
  line: string;
  colsep?: string | undefined;
}

function partsOfPath(path: string): Record<string, string> {
  const { name: stem, ext } = parse(path);
  const dir = dirname(path);
  return { dir, name: basename(path), stem, ext: ext.slice(1), rel: path, reldir: dir };
}

/** A name is decoded only if it stays one name on every system, so that an address cannot lead a result elsewhere. */
function decodeName(name: string): string {
  const decoded = tryOr(() => decodeURIComponent(name), name);
  return /[/\\:*?"<>|\p{Cc}]/u.test(decoded) ? name : decoded;
}

/** The query is no part of any name. An address with no path is named after its host. */
function partsOfAddress({ origin, hostname, pathname }: URL): Record<string, string> {
  const rel = [hostname, ...pathname.split('/').filter(Boolean).map(decodeName)].join('/');
  const { base: name, name: stem, ext } = posix.parse(rel);
  const dir = origin + posix.dirname(pathname).replace(/^\/$/, '');
  return { dir, name, stem, ext: ext.slice(1), rel, reldir: posix.dirname(rel) };
}

/** The highest number that a placeholder can have. */
const MAX_COLUMNS = 99;

const toSeparator = (colsep: string): string => colsep.replaceAll('\\t', '\t');

export const splitColumns = ({ line, colsep }: ListItem): string[] =>
  colsep === undefined ? [] : line.split(toSeparator(colsep), MAX_COLUMNS);

/** A line that has this text in every column. */
export const sampleLine = (text: string, colsep: string | undefined): string =>
  colsep === undefined ? text : Array<string>(MAX_COLUMNS).fill(text).join(toSeparator(colsep));

/** `{{1}}` gives `{1}` whether or not the line has that column, since a list with no columns refuses a plain `{1}`. */
export const isLiteralColumn = (literal: string): boolean => /\d/.test(literal);

/** The highest column that these texts have a placeholder for, or 0. */
export function lastColumnIn(texts: string[]): number {
  const found = texts.flatMap((text) => [...text.matchAll(new RegExp(PLACEHOLDER, 'g'))]);
  return found.reduce((last, [, , part]) => Math.max(last, Number(part) || 0), 0);
}

/** What each placeholder stands for, by the text between its braces. */
export function partsOfLine(item: ListItem): Record<string, string> {
  const { line } = item;
  const address = /^https?:\/\//i.test(line) ? URL.parse(line) : null;
  const columns = splitColumns(item).map((column, index) => [index + 1, column]);
  return {
    '': line,
    ...(address ? partsOfAddress(address) : partsOfPath(line)),
    ...Object.fromEntries(columns),
  };
}
