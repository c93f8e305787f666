/** A doubled placeholder, which is a literal one, or a placeholder that is not the shell's own `${…}`. */
export const PLACEHOLDER =
  /\{(\{(?:dir|name|stem|ext|rel|reldir|out|[1-9]\d?|)\})\}|(?<!\$)\{(dir|name|stem|ext|rel|reldir|out|[1-9]\d?|)\}/;

const SHELL = String.raw`(?:(?:ba|da|a|k|z)?sh|\$\{?(?:SHELL|BASH)\}?"?)`;
const OPTIONS = String.raw`(?:(?:[-+]\w*[oO]\s+\w+|[-+][-\w]*)\s+)*`;
/** The words of an inner shell up to its script, as in `bash -euo pipefail -c `. */
const BEFORE_SCRIPT = new RegExp(String.raw`(?:^|[\s;&|(/"\`])${SHELL}\s+${OPTIONS}-\w*c\w*\s+${OPTIONS}$`);
const LOOK_BACK = 500;

export function precedesScript(text: string, at = text.length): boolean {
  return BEFORE_SCRIPT.test(text.slice(Math.max(0, at - LOOK_BACK), at));
}

export type Quoting = 'bare' | 'single' | 'double' | 'here-document';

/** The position and quoting of a placeholder. */
export interface Site {
  at: number;
  text: string;
  quoting: Quoting;
  /** In the script of an inner shell: the quotes around it in each outer line, the nearest first. */
  outer: Quoting[];
}

/** A quote or a bracket that the line leaves open. */
export interface Unclosed {
  opener: string;
  at: number;
}

interface HereDocument {
  end: RegExp;
  expands: boolean;
}

/** Code, or text in which the shell still substitutes. */
interface Frame {
  opener: '' | '(' | '$(' | '`' | '"' | '<<';
  /** Where its opener is. */
  at: number;
  /** The here-documents whose bodies begin after the current line. */
  pending: HereDocument[];
  /** Within a `case`, a bracket that closes nothing ends a pattern. */
  cases: number;
  /** In arithmetic, `<<` is a shift. */
  arithmetic: boolean;
  /** The start and the end of a here-document. */
  from?: number;
  until?: number;
}

const TOKEN = new RegExp(String.raw`${PLACEHOLDER.source}|\\[^]|\$\(|<<<|[^]`, 'y');
const WORD = /(?:'[^']*'?|"(?:[^"\\]|\\[^])*"?|[^\s'"\\;&|()<>`]|\\[^])+/y;
const PIECES = /'[^']*'?|"(?:[^"\\]|\\[^])*"?|(?:[^'"\\]|\\[^])+/g;
const CHARACTERS = { single: /[^]/g, double: /\\["$`\\]|[^]/g, bare: /\\[^]|[^]/g };

/** Removes the quotes from a word, and records where each remaining character came from. */
function unquote(word: string): { text: string; origins: { at: number; quoting: Quoting }[] } {
  const result: ReturnType<typeof unquote> = { text: '', origins: [] };
  for (const { 0: piece, index } of word.matchAll(PIECES)) {
    const quoting = piece.startsWith("'") ? 'single' : piece.startsWith('"') ? 'double' : 'bare';
    const skip = Number(quoting !== 'bare');
    for (const char of piece.slice(skip, piece.length - skip).matchAll(CHARACTERS[quoting])) {
      result.text += char[0].slice(-1);
      result.origins.push({ at: index + skip + char.index, quoting });
    }
  }
  return result;
}

const VARIABLE = /\$(?:\w+|\{[^{}"`$\n]*\})/y;

/** Parses a shell line just far enough to tell code from text, and to know the quotes around each placeholder. */
class Scanner {
  readonly sites: Site[] = [];
  /** The characters of `codeOfLine`. */
  readonly code: string[];
  readonly #line: string;
  readonly #outerFrames: Frame[] = [];
  #frame: Frame = { opener: '', at: 0, pending: [], cases: 0, arithmetic: false };
  #at = 0;
  #startsWord = true;
  /** A quote that was read with its text, and so has no frame. */
  #openQuote: Unclosed | undefined;

  constructor(line: string) {
    this.#line = line;
    this.code = Array.from({ length: line.length }, () => "'");
    while (this.#at < line.length) {
      if (this.#at >= (this.#frame.until ?? Infinity)) {
        this.#close();
        this.#beginHereDocuments();
      } else if (this.#frame.opener === '"' || this.#frame.opener === '<<') this.#readText();
      else this.#readCode();
    }
    if (this.#frame.opener === '<<') this.#close();
  }

  get unclosed(): Unclosed | null {
    const { opener, at } = this.#frame;
    return this.#openQuote ?? (opener === '' || opener === '<<' ? null : { opener, at });
  }

  /** Notes a quote that the word just taken leaves open. */
  #checkQuotes(word: string): void {
    const last = [...word.matchAll(PIECES)].at(-1)?.[0] ?? '';
    if (/^(?:'[^']*|"(?:[^"\\]|\\[^])*)$/.test(last))
      this.#openQuote = { opener: last.charAt(0), at: this.#at - last.length };
  }

  #peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    return pattern.exec(this.#line);
  }

  #take(pattern: RegExp): string {
    const text = this.#peek(pattern)?.[0] ?? '';
    this.#at += text.length;
    return text;
  }

  /** Consumes text in which only placeholders are special. */
  #takePlain(pattern: RegExp, quoting: Quoting): string {
    const [start, text] = [this.#at, this.#take(pattern)];
    if (text.includes('{')) {
      for (const found of text.matchAll(new RegExp(PLACEHOLDER, 'g')))
        this.sites.push({ at: start + found.index, text: found[0], quoting, outer: [] });
    }
    return text;
  }

  /** Writes to `code`, so that the text ends at `end`. */
  #mark(text: string, end = this.#at): void {
    for (let index = 0; index < text.length; index += 1)
      this.code[end - text.length + index] = text.charAt(index);
  }

  #open(opener: Frame['opener'], more?: Partial<Frame>): void {
    this.#outerFrames.push(this.#frame);
    const { pending, arithmetic } = opener === '(' ? this.#frame : { pending: [], arithmetic: false };
    const doubled = opener.endsWith('(') && this.#line[this.#at] === '(';
    this.#frame = {
      opener,
      at: this.#at - opener.length,
      pending,
      cases: 0,
      arithmetic: arithmetic || doubled,
      ...more,
    };
    this.#startsWord = true;
  }

  #close(): void {
    const { from } = this.#frame;
    if (from !== undefined) this.code.fill(' ', from, this.#at);
    this.#startsWord = this.#frame.opener === '(';
    this.#frame = this.#outerFrames.pop() ?? this.#frame;
  }

  #readText(): void {
    const inQuotes = this.#frame.opener === '"';
    const variable = this.#peek(VARIABLE)?.[0];
    if (variable) this.#mark(variable, this.#at + variable.length);
    const token = this.#takePlain(TOKEN, inQuotes ? 'double' : 'here-document');
    if (token === '$(' || token === '`') this.#mark(token);
    if (token === '$(' || token === '`') this.#open(token);
    else if (token === '"' && inQuotes) this.#close();
  }

  #readCode(): void {
    const frame = this.#frame;
    if (this.#startsWord) {
      const comment = this.#take(frame.opener === '`' ? /#[^\n`]*/y : /#[^\n]*/y);
      this.#mark(' '.repeat(comment.length));
      if (comment || this.#readScript()) return;
      if (this.#peek(/case\s[^\n;]{1,200}?\sin\s/y)) frame.cases += 1;
      else if (frame.cases > 0 && this.#peek(/esac(?![^\s;&|)<>`])/y)) frame.cases -= 1;
    }
    this.#startsWord = false;
    const quoted = this.#takePlain(/'[^']*'?/y, 'single');
    if (quoted) this.#checkQuotes(quoted);
    if (quoted || (!frame.arithmetic && this.#readHereDocumentMark())) return;

    const token = this.#takePlain(TOKEN, 'bare');
    if (token === '\\\n') this.#mark('  ');
    else if (frame.arithmetic ? /^(\$?\(|[)`])$/.test(token) : !/^["\\]/.test(token)) this.#mark(token);
    if (token === '`' && frame.opener === '`') this.#close();
    else if (token === ')' && frame.cases === 0) this.#close();
    else if (token === '(' || token === '$(' || token === '"' || token === '`') this.#open(token);
    else this.#startsWord = /^(\\\n|[\s;&|)])$/.test(token);
    if (token === '\n') this.#beginHereDocuments();
  }

  #readScript(): boolean {
    if (this.#peek(/[-+\s]/y) || !precedesScript(this.#line, this.#at)) return false;
    const [start, word] = [this.#at, this.#take(WORD)];
    this.#checkQuotes(word);
    const { text, origins } = unquote(word);
    for (const site of findSites(text)) {
      const origin = origins[site.at];
      // One that is escaped or split by quotes is not written as a placeholder.
      if (origin && word.startsWith(site.text, origin.at))
        this.sites.push({ ...site, at: start + origin.at, outer: [...site.outer, origin.quoting] });
    }
    this.#startsWord = false;
    return word !== '';
  }

  #readHereDocumentMark(): boolean {
    const mark = this.#take(/<<(?!<)-?[ \t]*/y);
    if (!mark) return false;
    const word = this.#take(WORD);
    const { text } = unquote(word);
    const end = String.raw`\n${mark.includes('-') ? '\t*' : ''}${text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')}(?:\n|$)`;
    this.#frame.pending.push({ end: new RegExp(end, 'g'), expands: text === word });
    return true;
  }

  /** At the start of a line. A quoted here-document expands nothing, and is skipped. */
  #beginHereDocuments(): void {
    for (let next; (next = this.#frame.pending.shift());) {
      next.end.lastIndex = this.#at - 1;
      const until = next.end.test(this.#line) ? next.end.lastIndex : this.#line.length;
      if (next.expands) return this.#open('<<', { from: this.#at, until });
      this.code.fill(' ', this.#at, until);
      this.#at = until;
    }
    this.#startsWord = true;
  }
}

/** The placeholders of a shell line, in order. */
export function findSites(line: string): Site[] {
  return line.includes('{') ? new Scanner(line).sites : [];
}

export function findUnclosed(line: string): Unclosed | null {
  return new Scanner(line).unclosed;
}

/**
 * The line with only its code left, each character in its place. Quoted text and arithmetic become apostrophes, but
 * for the variables and commands in them. Comments and the bodies of here-documents become spaces.
 */
export function codeOfLine(line: string): string {
  return new Scanner(line).code.join('');
}
