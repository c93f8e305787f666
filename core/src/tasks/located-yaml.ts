import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { describeError, isRefusal, messageOf } from '../contract/index.ts';
import { didYouMean } from '../queue/nearest.ts';
import { explainFault, findFault, tidy } from './yaml-faults.ts';

export type Path = (string | number)[];

const MAX_ALIASES = 100;

export interface Problem {
  line: number;
  message: string;
}

/** A YAML or JSON file whose mistakes are collected by line. Every scalar is read as the text it is, so 010 stays 010. */
export class LocatedYaml {
  readonly problems: Problem[] = [];
  readonly root: unknown = null;
  readonly #text: string;
  readonly #lines = new LineCounter();
  readonly #document: Document | undefined;

  constructor(text: string) {
    this.#text = tidy(text);
    try {
      this.#document = parseDocument(this.#text, {
        schema: 'failsafe',
        merge: true,
        lineCounter: this.#lines,
        prettyErrors: false,
      });
      const fault = findFault(this.#document);
      if (fault) {
        const line = this.#lines.linePos(fault.at).line || 1;
        this.problems.push({ line, message: explainFault(fault.message, this.#text, line) });
      }
      if (this.problems.length === 0) this.root = this.#document.toJS({ maxAliasCount: MAX_ALIASES });
    } catch (error) {
      this.problems.push({ line: 1, message: `It cannot be read: ${messageOf(error)}.` });
    }
  }

  /** The value at a path as JSON, with numbers and booleans as such, and no digit of a long id lost. */
  json(path: Path): string {
    const root: unknown = parseDocument(this.#text, { merge: true, intAsBigInt: true }).toJS({
      maxAliasCount: MAX_ALIASES,
    });
    const found = path.reduce<unknown>(
      (value, key) => (value as Record<string | number, unknown> | undefined)?.[key],
      root,
    );
    const { rawJSON } = JSON as unknown as { rawJSON: (text: string) => unknown };
    return JSON.stringify(found, (_key, value: unknown) =>
      typeof value === 'bigint' ? rawJSON(String(value)) : value,
    );
  }

  /** The first 50, by line. */
  listProblems(): Problem[] {
    return this.problems.toSorted((a, b) => a.line - b.line).slice(0, 50);
  }

  complain(path: Path, message: string): undefined {
    this.problems.push({ line: this.#lineOf(path), message });
  }

  /** What `read` makes of a value. If it refuses, that is a problem of the value's line. */
  at<Value>(path: Path, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return this.complain(path, describeError(error));
    }
  }

  /** Without `keys`, any key will do. */
  map(value: unknown, path: Path, keys?: readonly string[]): Record<string, unknown> {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      return (
        this.complain(
          path,
          `${nameOf(path)} must have keys and values${keys ? `, such as ${keys.slice(0, 3).join(', ')}` : ''}.`,
        ) ?? {}
      );
    }
    for (const key of Object.keys(value).filter((given) => keys && !keys.includes(given))) {
      this.complain(
        [...path, key],
        `"${key}" is not a key here. ${didYouMean(key, [...(keys ?? [])]) || `The keys are: ${keys?.join(', ')}.`}`.trim(),
      );
    }
    return value as Record<string, unknown>;
  }

  text<Value = string>(
    value: unknown,
    path: Path,
    parse: (text: string) => Value = (text) => text as Value,
  ): Value | undefined {
    if (value === undefined) return undefined;
    return typeof value === 'string'
      ? this.at(path, () => parse(value))
      : this.complain(path, `${nameOf(path)} must be a single value.`);
  }

  /** A single value counts as a list of one. */
  texts(value: unknown, path: Path): string[] | undefined {
    return value === undefined
      ? undefined
      : [value].flat().map((item, index) => this.text(item, [...path, index]) ?? '');
  }

  textMap(value: unknown, path: Path): Record<string, string> | undefined {
    if (value === undefined) return undefined;
    return Object.fromEntries(
      Object.entries(this.map(value, path)).map(([key, item]) => [
        key,
        this.text(item, [...path, key]) ?? '',
      ]),
    );
  }

  #lineOf(path: Path): number {
    const parent =
      path.length > 1 ? this.#document?.getIn(path.slice(0, -1), true) : this.#document?.contents;
    const key = isMap(parent)
      ? parent.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key
      : undefined;
    const node = key ?? this.#document?.getIn(path, true);
    if (isNode(node) && node.range) return this.#lines.linePos(node.range[0]).line || 1;
    return path.length > 0 ? this.#lineOf(path.slice(0, -1)) : 1;
  }
}

function nameOf(path: Path): string {
  const last = path.at(-1);
  return last === undefined
    ? 'The file'
    : typeof last === 'number'
      ? `Item ${last + 1} of "${path.at(-2)}"`
      : `"${last}"`;
}
