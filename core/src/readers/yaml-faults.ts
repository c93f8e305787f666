import { isScalar, visit, type Document } from 'yaml';

/** Text copied from a web page has no-break spaces, which YAML does not take for spaces. Those within a value stay. */
function withPlainSpaces(text: string): string {
  const beforeValue = /(?<![^\r\n])[ \u00A0]*(?:-[ \u00A0]+)*(?:("?)[\w-]+\1:[ \u00A0]+)?/g;
  return text.replace(beforeValue, (start) => start.replaceAll('\u00A0', ' '));
}

/** Editors allow comments in JSON, and YAML would take them for part of a key. */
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

/** Takes out what people's tools put in, and keeps every line where it is. */
export function tidy(text: string): string {
  return withoutJsonComments(withPlainSpaces(text));
}

/** The first thing that keeps a document from being read, with its offset. */
export function findFault(document: Document): { at: number; message: string } | undefined {
  let [fault] = document.errors.map(({ pos, message }) => ({ at: pos[0], message }));
  const anchors = new Set<string | undefined>();
  // The parser reports an alias with no anchor, such as an unquoted "*/5 * * * *", only later and with no place.
  visit(document, {
    Value: (_key, node) => void anchors.add(node.anchor),
    // The parser's own check compares each key with every other.
    Map(_key, { anchor, items }) {
      anchors.add(anchor);
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) fault ??= { at: key.range?.[0] ?? 0, message: 'Map keys must be unique' };
        seen.add(key.value);
      }
    },
    Alias(_key, { source, range }) {
      if (!anchors.has(source)) fault ??= { at: range?.[0] ?? 0, message: `Nothing is named &${source}` };
    },
  });
  return fault;
}

/** Says what people usually meant, where the parser only says what it expected. */
export function explainFault(message: string, text: string, line: number): string {
  const here = text.split('\n')[line - 1] ?? '';
  const said = `${message.replace(/\.$/, '')}.`;
  if (text.trimStart().startsWith('```'))
    return 'The file is wrapped in a Markdown fence. Remove the lines of ```.';
  if (/^ *\t/.test(here)) return `${said} Indent with spaces.`;
  if (/[:-]\s+[*@]/.test(here))
    return 'A value that starts with * or @ needs quotes, as in: cron: "*/5 * * * *"';
  return /[{[]|: .*: /.test(here) ? `${said} A command with ": " or brackets in it needs quotes.` : said;
}
