import { codeOfLine } from './shell-line.ts';

/** What decides whether a shell line's exit code tells of a failure within it. */
export interface LineStructure {
  /** The commands that write to a pipe. Each ends at its `|`. */
  writers: { start: number; end: number }[];
  /** A command on one line is followed by a command on another. */
  hasSeveralLines: boolean;
  /** A pipeline is followed by a command, whose exit code replaces its own. */
  continuesAfterPipeline: boolean;
  /** False if the line's brackets and keywords were not understood, so that `writers` may be wrong. */
  isUnderstood: boolean;
}

/** A keyword that `lacks` its partner, or else a word that closes nothing. */
export interface Unpaired {
  word: string;
  at: number;
  lacks?: string;
}

/** A list of commands: the whole line, or the inside of a compound command or a substitution. */
interface List {
  closer: string;
  /** The keyword that opened it, with the one that must come next. */
  opener?: Unpaired | undefined;
  /** A `header` is what comes before the `do` of a `for` or the `in` of a `case`. `words` hold no command. */
  expects: 'command' | 'argument' | 'header' | 'pattern' | 'words';
  /** Where the current command starts. */
  start?: number | undefined;
  isPiped?: boolean;
  /** In a header: after `in`, and before the end of that line. */
  isListing?: boolean | undefined;
  /** What ended the previous command, if the next one runs whatever its exit code. */
  endedBy?: string | undefined;
}

const TOKENS =
  /\[\[\s.{0,2000}?\s\]\]|\$\{[^{}()`]*\}|(?:time[ \t]+-p|function[ \t]+[^\s({]+)(?![^\s(])|[$<>]?\(|\|[|&]?|&[&>]?|;;?&?|[<>][&|]?|[\n)`$]|[^\s;&|()`<>$]+/g;
const CLOSERS = new Map(
  Object.entries({
    '{': '}',
    if: 'fi',
    while: 'done',
    until: 'done',
    for: 'done',
    select: 'done',
    case: 'esac',
  }),
);
const MIDDLES: Record<string, string> = { fi: 'then', done: 'do', esac: 'in' };
const BEFORE_COMMAND = /^(then|do|else|elif|!|time|time\s+-p|function\s.*)$/;

class StructureReader {
  readonly found: LineStructure = {
    writers: [],
    hasSeveralLines: false,
    continuesAfterPipeline: false,
    isUnderstood: true,
  };
  unpaired: Unpaired | undefined;
  readonly #outer: List[] = [];
  #list: List = { closer: '', expects: 'command' };

  constructor(code: string) {
    // The brackets of a function's definition hold nothing, and its body starts as a command does.
    const plain = code.replace(/(?<![$=<>])\([ \t]*\)/g, (brackets) => '&'.padEnd(brackets.length));
    for (const { 0: token, index } of plain.matchAll(TOKENS)) this.#read(token, index);
    if (this.#outer.length > 0) this.found.isUnderstood = false;
    this.unpaired ??= this.#list.opener;
  }

  #open(closer: string, expects: List['expects'], opener?: Unpaired): void {
    this.#outer.push(this.#list);
    this.#list = { closer, expects, opener };
  }

  /** After `then`, `do` or `in`, only the closer is lacking. */
  #passMiddle(word: string): void {
    const { opener, closer } = this.#list;
    if (opener?.lacks === word) opener.lacks = closer;
  }

  #close(token: string, at: number): void {
    const { opener, closer } = this.#list;
    if (token !== (opener?.lacks ?? closer)) this.unpaired ??= opener ?? { word: token, at };
    if (token === this.#list.closer) this.#list = this.#outer.pop() ?? this.#list;
    else this.found.isUnderstood = false;
  }

  #begin(at: number): void {
    const list = this.#list;
    if (list.endedBy === '\n') this.found.hasSeveralLines = true;
    if (list.endedBy && list.isPiped) this.found.continuesAfterPipeline = true;
    if (list.endedBy) list.isPiped = false;
    list.endedBy = undefined;
    list.start ??= at;
  }

  #end(endedBy?: string, expects: List['expects'] = 'command'): void {
    Object.assign(this.#list, { start: undefined, endedBy, expects });
  }

  #read(token: string, at: number): void {
    const list = this.#list;
    const { expects, closer } = list;
    if (token === '`' && closer === '`') this.#close(token, at);
    else if (/^([$<>]\(|`)$/.test(token)) {
      if (expects === 'command') this.#readWord(token, at);
      this.#open(token === '`' ? token : ')', 'command');
    } else if (expects === 'header') {
      if (token === (closer === 'esac' ? 'in' : 'do')) {
        list.expects = closer === 'esac' ? 'pattern' : 'command';
        // Among the words of a `for`, a `do` is one more word.
        if (!list.isListing) this.#passMiddle(token);
      } else list.isListing = token === 'in' || (list.isListing && token !== ';' && token !== '\n');
    } else if (expects === 'pattern') {
      if (token === 'esac') this.#close(token, at);
      else if (token === ')') this.#end();
    } else if (token === ')') this.#close(token, at);
    else if (token === '(') {
      if (expects === 'command') this.#begin(at);
      this.#open(')', expects === 'command' ? 'command' : 'words');
    } else if (expects !== 'words') this.#readInList(token, at);
  }

  #readInList(token: string, at: number): void {
    const list = this.#list;
    if (token === '|' || token === '|&') {
      if (list.start === undefined) this.found.isUnderstood = false;
      else this.found.writers.push({ start: list.start, end: at });
      list.isPiped = true;
      this.#end();
    } else if (/^;[;&]/.test(token)) this.#end(undefined, 'pattern');
    else if (token === '\n' || token === ';')
      this.#end(list.start === undefined ? list.endedBy && token : token);
    else if (token === '&&' || token === '||' || token === '&') {
      list.isPiped &&= token === '&&';
      this.#end();
    } else if (list.expects === 'command') this.#readWord(token, at);
  }

  /** A word in the place of a command's name. */
  #readWord(word: string, at: number): void {
    if (/^(\}|fi|done|esac)$/.test(word)) return this.#close(word, at);
    if (BEFORE_COMMAND.test(word)) {
      this.#passMiddle(word);
      if (/^(then|do|else|elif)$/.test(word)) this.#list.isPiped = false;
      return this.#end(word === '!' || word.startsWith('time') ? this.#list.endedBy : undefined);
    }
    if (word === 'coproc') this.found.isUnderstood = false;
    this.#begin(at);
    const closer = CLOSERS.get(word);
    if (closer)
      this.#open(closer, /^(for|select|case)$/.test(word) ? 'header' : 'command', {
        word,
        at,
        lacks: MIDDLES[closer] ?? closer,
      });
    else this.#list.expects = 'argument';
  }
}

/** The first keyword or bracket without its partner, in the code of a line. */
export function findUnpaired(code: string): Unpaired | undefined {
  return new StructureReader(code).unpaired;
}

export function structureOfLine(line: string): LineStructure {
  const { found } = new StructureReader(/[|\n]/.test(line) ? codeOfLine(line) : '');
  // In bash's $'…' a backslash escapes a quote, which the scanner takes for the end of the text.
  return /\$'[^']*\\'/.test(line) ? { ...found, isUnderstood: false } : found;
}

/** The options without which a failure within the line can go unseen. One that the line sets itself is left out. */
export function optionsForLine(line: string): { pipefail: boolean; errexit: boolean } {
  const { writers, hasSeveralLines, continuesAfterPipeline } = structureOfLine(line);
  if (writers.length === 0 && !hasSeveralLines) return { pipefail: false, errexit: false };
  const settings =
    codeOfLine(line)
      .match(/(?<![^\s;&({])set[ \t][^\n;&|]*/g)
      ?.join(' ') ?? '';
  return {
    pipefail: writers.length > 0 && !/\spipefail\b/.test(settings),
    errexit: (hasSeveralLines || continuesAfterPipeline) && !/\s([-+][a-z]*e|errexit\b)/.test(settings),
  };
}
