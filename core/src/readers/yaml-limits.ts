import { isAlias, isCollection, isPair, isScalar, Lexer, Parser, type Document, type Node } from 'yaml';
import { formatBytes, formatCount, LIMITS } from '../contract/index.ts';

/** A file exceeds a limit on size or nesting, at the offset `at`. */
export class YamlLimitError extends Error {
  readonly at: number;

  constructor(at: number, message: string) {
    super(message);
    this.at = at;
  }
}

const TOO_DEEP = `It is nested more than ${LIMITS.nesting} deep. Flatten it, or close a bracket that was left open.`;
const TOO_MANY = `more than ${formatCount(LIMITS.values)} keys and values`;
const TOO_LONG = `more than ${formatBytes(LIMITS.expandedLength)} of text`;

/** Throws for a text whose tree would overflow the stack or fill the memory, before that tree is built. */
export function checkShape(text: string): void {
  const parser = new Parser();
  let tokens = 0;
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    // The stack also holds the document, and the scalar that is being read.
    if (parser.stack.length > LIMITS.nesting + 2) throw new YamlLimitError(parser.offset, TOO_DEEP);
    // A key or a value comes with at most two punctuation marks, such as a comma and a bracket.
    if (/^[^\s#\p{Cc}]/u.test(token) && ++tokens > 3 * LIMITS.values)
      throw new YamlLimitError(parser.offset, `It has ${TOO_MANY}. Split it into several files.`);
  }
}

interface Size {
  values: number;
  length: number;
  nesting: number;
}

/**
 * Replaces each alias with the node that it refers to, and returns the total length of the text. The parser's own
 * limit counts the uses of an anchor but not their size, and it searches the whole document for each use.
 */
export function expandAliases(document: Document): number {
  const anchors = new Map<string, { node: Node; size?: Size }>();
  const total = { values: 0, length: 0 };
  let aliased = false;

  function count(at: number, depth: number, { values, length, nesting }: Size): void {
    if (depth + nesting > LIMITS.nesting) throw new YamlLimitError(at, TOO_DEEP);
    total.values += values;
    total.length += length;
    const excess = total.values > LIMITS.values ? TOO_MANY : total.length > LIMITS.expandedLength && TOO_LONG;
    if (!excess) return;
    const start = aliased ? 'With its aliases written out, it' : 'It';
    throw new YamlLimitError(at, `${start} has ${excess}. Split it into several files.`);
  }

  function expand(node: unknown, depth: number): [node: unknown, nesting: number] {
    if (isPair(node)) {
      const [key, keyNesting] = expand(node.key, depth);
      const [value, nesting] = expand(node.value, depth);
      return [Object.assign(node, { key, value }), Math.max(keyNesting, nesting)];
    }
    if (isAlias(node)) {
      const [at, named] = [node.range?.[0] ?? 0, anchors.get(node.source)];
      if (!named?.size)
        throw new YamlLimitError(at, `*${node.source} is inside the value that it refers to. Move it out.`);
      aliased = true;
      count(at, depth, named.size);
      return [named.node, named.size.nesting];
    }
    if (!isScalar(node) && !isCollection(node)) return [node, 0];

    const before = { ...total };
    const named: { node: Node; size?: Size } = { node };
    if (node.anchor) anchors.set(node.anchor, named);
    let nesting = Number(isCollection(node));
    count(node.range?.[0] ?? 0, depth, {
      values: 1,
      length: isScalar(node) ? (node.source?.length ?? 0) : 0,
      nesting,
    });
    if (isCollection(node)) {
      node.items = node.items.map((item) => {
        const [expanded, within] = expand(item, depth + 1);
        nesting = Math.max(nesting, within + 1);
        return expanded;
      });
    }
    named.size = { values: total.values - before.values, length: total.length - before.length, nesting };
    return [node, nesting];
  }

  expand(document.contents, 0);
  return total.length;
}
