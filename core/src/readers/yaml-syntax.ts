import { isScalar, visit, type Document } from 'yaml';

/** Replaces no-break spaces, except within a value. Text copied from a web page has them, and YAML does not accept them. */
function withPlainSpaces(text: string): string {
  const beforeValue = /(?<![^\r\n])[ \u00A0]*(?:-[ \u00A0]+)*(?:("?)[\w-]+\1:[ \u00A0]+)?/g;
  return text.replace(beforeValue, (start) => start.replaceAll('\u00A0', ' '));
}

/** Editors allow comments in JSON, and YAML would read them as part of a key. */
function withoutJsonComments(text: string): string {
  const bare = text.replace(/"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, (part) =>
    part.startsWith('"') ? part : part.replace(/[^\n]/g, ' '),
  );
  try {
    JSON.parse(bare.replace(/,(?=\s*[\]}])/g, ''));
    return bare;
  } catch {
    return text;
  }
}

/** Removes no-break spaces and JSON comments, without changing any line's number. */
export function normalizeText(text: string): string {
  return withoutJsonComments(withPlainSpaces(text));
}

/** The document's first syntax error, with its offset. */
export function findSyntaxError(document: Document): { at: number; message: string } | undefined {
  let [syntaxError] = document.errors.map(({ pos, message }) => ({ at: pos[0], message }));
  const anchors = new Set<string | undefined>();
  // The parser reports an alias with no anchor, such as an unquoted "*/5 * * * *", only later and with no position.
  visit(document, {
    Value: (_key, node) => void anchors.add(node.anchor),
    // The parser's own check for duplicate keys takes quadratic time.
    Map(_key, { anchor, items }) {
      anchors.add(anchor);
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value))
          syntaxError ??= { at: key.range?.[0] ?? 0, message: 'Map keys must be unique' };
        seen.add(key.value);
      }
    },
    Alias(_key, { source, range }) {
      if (!anchors.has(source))
        syntaxError ??= { at: range?.[0] ?? 0, message: `Nothing is named &${source}` };
    },
  });
  return syntaxError;
}

/** Adds the likely cause and fix to the parser's message, which only says what it expected. */
export function explainSyntaxError(message: string, text: string, line: number): string {
  const here = text.split('\n')[line - 1] ?? '';
  const sentence = `${message.replace(/\.$/, '')}.`;
  if (text.trimStart().startsWith('```'))
    return 'The file is wrapped in a Markdown fence. Remove the lines of ```.';
  if (/^ *\t/.test(here)) return `${sentence} Indent with spaces.`;
  if (/[:-]\s+[*@]/.test(here))
    return 'A value that starts with * or @ needs quotes, as in: cron: "*/5 * * * *"';
  return /[{[]|: .*: /.test(here)
    ? `${sentence} A command with ": " or brackets in it needs quotes.`
    : sentence;
}
