import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Document } from 'yaml';
import { abridge, describeError, isRefusal, messageOf, type LineMessage } from '../contract/index.ts';
import { suggestKey } from './mistaken-keys.ts';
import { checkShape, expandAliases, YamlLimitError } from './yaml-limits.ts';
import { findLoss } from './yaml-losses.ts';
import { explainSyntaxError, findSyntaxError, normalizeText } from './yaml-syntax.ts';

export type Path = (string | number)[];

const LISTED_PROBLEMS = 50;
// Finding a problem's line is a search of the file, so problems beyond this many are only counted.
const KEPT_PROBLEMS = 1000;

function parse(text: string, options: Parameters<typeof parseDocument>[1]): Document {
  // The parser creates an Error for each unexpected character, and their stack traces would fill the memory.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return parseDocument(text, {
      merge: true,
      prettyErrors: false,
      uniqueKeys: false,
      logLevel: 'error',
      ...options,
    });
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** A YAML or JSON file that collects its problems with their lines. Every scalar is read as text, so 010 stays 010. */
export class LocatedYaml {
  readonly problems: LineMessage[] = [];
  readonly root: unknown = null;
  /** The total length of its keys and values, with aliases expanded. */
  readonly length: number = 0;
  readonly #text: string;
  readonly #lines = new LineCounter();
  readonly #document: Document | undefined;
  #typed: unknown;

  constructor(text: string) {
    this.#text = normalizeText(text);
    try {
      checkShape(this.#text);
      this.#document = parse(this.#text, { schema: 'failsafe', lineCounter: this.#lines });
      const syntaxError = findSyntaxError(this.#document);
      if (syntaxError) {
        const line = this.#lineAt(syntaxError.at);
        const message = explainSyntaxError(syntaxError.message, this.#text, line);
        this.problems.push({ line, message: abridge(message) });
        return;
      }
      const loss = findLoss(this.#document, this.#text);
      if (loss) {
        this.problems.push({ line: this.#lineAt(loss.at), message: loss.message });
        return;
      }
      this.length = expandAliases(this.#document);
      this.root = this.#document.toJS();
    } catch (error) {
      const [line, message] =
        error instanceof YamlLimitError
          ? [this.#text.slice(0, error.at).split('\n').length, error.message]
          : [1, `It cannot be read: ${messageOf(error)}.`];
      this.problems.push({ line, message: abridge(message) });
    }
  }

  /** The value at a path as JSON. Numbers and booleans keep their types, and a long integer keeps every digit. */
  json(path: Path): string {
    if (this.#typed === undefined) {
      const document = parse(this.#text, { intAsBigInt: true });
      expandAliases(document);
      this.#typed = document.toJS();
    }
    const found = path.reduce<unknown>(
      (value, key) => (value as Record<string | number, unknown> | undefined)?.[key],
      this.#typed,
    );
    const { rawJSON } = JSON as unknown as { rawJSON: (text: string) => unknown };
    return JSON.stringify(found, (_key, value: unknown) =>
      typeof value === 'bigint' ? rawJSON(String(value)) : value,
    );
  }

  /** The first 50 problems, sorted by line. A problem in a node that many aliases refer to is listed once. */
  listProblems(): LineMessage[] {
    const distinct = new Map(
      this.problems.slice(0, KEPT_PROBLEMS).map((problem) => [`${problem.line} ${problem.message}`, problem]),
    );
    const sorted = [...distinct.values()].sort((a, b) => a.line - b.line);
    return sorted
      .slice(0, LISTED_PROBLEMS)
      .map((problem, index) =>
        index === LISTED_PROBLEMS - 1 && sorted.length > LISTED_PROBLEMS
          ? { ...problem, message: `${problem.message} More problems follow, which are not listed.` }
          : problem,
      );
  }

  addProblem(path: Path, message: string): undefined {
    const line = this.problems.length < KEPT_PROBLEMS ? this.lineOf(path) : 0;
    this.problems.push({ line, message: line ? abridge(message) : '' });
  }

  /** Returns the result of `read`. If `read` throws a refusal, adds that as a problem at the line of `path`. */
  at<Value>(path: Path, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return this.addProblem(path, describeError(error));
    }
  }

  /** Checks that a value is a map, with no keys other than `keys` if they are given. */
  map(value: unknown, path: Path, keys?: readonly string[]): Record<string, unknown> {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      const examples = keys ? `, such as ${keys.slice(0, 3).join(', ')}` : '';
      this.addProblem(path, `${nameOf(path)} must have keys and values${examples}.`);
      return {};
    }
    for (const key of Object.keys(value)) {
      if (!keys || keys.includes(key)) continue;
      this.addProblem([...path, key], `"${key}" is not a key here. ${suggestKey(key, keys)}`.trim());
    }
    return value as Record<string, unknown>;
  }

  text<Value = string>(
    value: unknown,
    path: Path,
    parse: (text: string) => Value = (text) => text as Value,
  ): Value | undefined {
    if (value === undefined) return undefined;
    if (typeof value === 'string') return this.at(path, () => parse(value));
    const isPair = typeof path.at(-1) === 'number' && value !== null && !Array.isArray(value);
    return this.addNotSingle(path, isPair ? 'A text with ": " in it needs quotes.' : '');
  }

  addNotSingle(path: Path, hint: string): undefined {
    return this.addProblem(path, `${nameOf(path)} must be a single value. ${hint}`.trim());
  }

  /** For a list in brackets, each item's text if it has no quotes, and otherwise null. A comma ends such an item. */
  bareItems(path: Path): (string | null)[] {
    const list = this.#document?.getIn(path, true);
    if (!isSeq(list) || !list.flow) return [];
    return list.items.map((item) => (isScalar(item) && item.type === 'PLAIN' ? String(item.value) : null));
  }

  /** A single value counts as a list of one. */
  texts(value: unknown, path: Path): string[] | undefined {
    return value === undefined
      ? undefined
      : [value].flat().map((item, index) => this.text(item, [...path, index]) ?? '');
  }

  textMap(value: unknown, path: Path): Record<string, string> | undefined {
    if (value === undefined) return undefined;
    const entries = Object.entries(this.map(value, path));
    return Object.fromEntries(entries.map(([key, item]) => [key, this.text(item, [...path, key]) ?? '']));
  }

  #lineAt(offset: number): number {
    return this.#lines.linePos(offset).line || 1;
  }

  lineOf(path: Path): number {
    const parent =
      path.length > 1 ? this.#document?.getIn(path.slice(0, -1), true) : this.#document?.contents;
    const key = isMap(parent)
      ? parent.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key
      : undefined;
    const node = key ?? this.#document?.getIn(path, true);
    if (isNode(node) && node.range) return this.#lineAt(node.range[0]);
    return path.length > 0 ? this.lineOf(path.slice(0, -1)) : 1;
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
