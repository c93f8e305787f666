import { yamlLanguage } from '@codemirror/lang-yaml';

type Node = ReturnType<typeof yamlLanguage.parser.parse>['topNode'];

/** The keys that lead to a place. An item of a list is 0, since all items have one schema. */
export type Path = (string | 0)[];

export interface YamlPosition {
  /** Where a list's item starts, it can be either. */
  takes: { key: boolean; value: boolean };
  /** Of the map that the key would be in, or of the value. */
  path: Path;
  /** The keys that the map has already. */
  siblings: string[];
}

const unquoted = (text: string): string => text.replace(/^["']|["']$/g, '');

function keyOf(pair: Node, text: string): string {
  const key = pair.getChild('Key');
  return key ? unquoted(text.slice(key.from, key.to).trim()) : '';
}

export function pathTo(node: Node, text: string): Path {
  const path: Path = [];
  for (let [inner, outer] = [node, node.parent]; outer; [inner, outer] = [outer, outer.parent]) {
    if (outer.name === 'Pair' && inner.name !== 'Key') path.unshift(keyOf(outer, text));
    if (outer.name === 'BlockSequence' || outer.name === 'FlowSequence') path.unshift(0);
  }
  return path;
}

function closest(node: Node | null, names: RegExp): Node | null {
  return !node || names.test(node.name) ? node : closest(node.parent, names);
}

/**
 * What the word from `from` to `to` is, with its quotes, in YAML or JSON. Null in a comment. A half-typed key is no YAML
 * yet, so the text is parsed with a whole key or value in the word's place.
 */
export function findYamlPosition(source: string, from: number, to: number): YamlPosition | null {
  const [before, after] = [source.slice(0, from), source.slice(to)];
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const startsEntry = /^[\s-]*$|[{,]\s*$/.test(line);
  const read = (word: string): { text: string; node: Node } => {
    const text = before + word + after;
    return { text, node: yamlLanguage.parser.parse(text).resolveInner(from + 1, -1) };
  };
  const { text, node } = read(startsEntry && !/^\s*:/.test(after) ? 'x: x' : 'x');
  if (node.name === 'Comment') return null;
  const isWord = node.name === 'Literal' && node.from === from;
  const path = pathTo(node, text);
  if (!isWord || node.parent?.name !== 'Key')
    return { takes: { key: false, value: isWord }, path, siblings: [] };

  const map = closest(node, /Mapping$|Sequence$/);
  const others = map?.getChildren('Pair').filter((pair) => pair.from !== from) ?? [];
  return {
    takes: { key: map?.name !== 'FlowSequence', value: path.at(-1) === 0 && others.length === 0 },
    path,
    siblings: others.map((pair) => keyOf(pair, text)),
  };
}

/** The keys of the map at a path. */
export function namesUnder(text: string, path: Path): string[] {
  const pairsOf = (node: Node | null | undefined): Node[] =>
    (node?.getChild('BlockMapping') ?? node?.getChild('FlowMapping'))?.getChildren('Pair') ?? [];
  const top = pairsOf(yamlLanguage.parser.parse(text).topNode.getChild('Document'));
  return path
    .reduce((pairs, key) => pairsOf(pairs.find((pair) => keyOf(pair, text) === key)), top)
    .map((pair) => keyOf(pair, text));
}
