import { isScalar, visit, type Document, type Node } from 'yaml';

const KNOWN_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq|merge)$/;
const QUOTE_IT = 'Put the whole value in quotes.';

/** The quote that a word of the text opens and nothing closes. */
function openQuote(text: string): string | undefined {
  return /(?:^|[\s=])(["'])/.exec(text.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, '_'))?.[1];
}

function describeLoss(node: Node, text: string): string | undefined {
  if (node.tag && !KNOWN_TAG.test(node.tag))
    return `YAML takes a ! at the start of a value for a tag, and drops it. ${QUOTE_IT}`;
  if (!isScalar(node) || !node.range) return undefined;
  const [start, end] = node.range;
  if (node.anchor && start === end)
    return `YAML takes a value that starts with & for an anchor, and drops it. ${QUOTE_IT}`;
  if (
    (node.type === 'PLAIN' || node.type === 'BLOCK_FOLDED') &&
    /\\\r?\n/.test(text.slice(start, end)) &&
    String(node.value).includes('\\ ')
  )
    return 'YAML joins these lines, so the \\ at the end of one continues nothing. Write | after the key, and the lines below it.';
  const quote = node.type === 'PLAIN' && node.comment ? openQuote(String(node.value)) : undefined;
  if (quote && node.comment?.includes(quote))
    return `YAML takes the # for the start of a comment, even within ${quote}…${quote}. ${QUOTE_IT}`;
  return undefined;
}

/** The first value that is valid YAML, but would not reach a job as it is written. */
export function findLoss(document: Document, text: string): { at: number; message: string } | undefined {
  let loss: { at: number; message: string } | undefined;
  visit(document, {
    Value(_key, node) {
      const message = describeLoss(node, text);
      if (message) loss = { at: node.range?.[0] ?? 0, message };
      return message ? visit.BREAK : undefined;
    },
  });
  return loss;
}
