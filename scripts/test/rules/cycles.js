/** @import { Source, Violation } from './source.js' */

/** @typedef {{ from: string, to: string, imports: string[] }} Edge */

const IMPORTS_SHOWN = 3;

/**
 * Finds cycles among the parts of each folder. A part is a subfolder with everything under it, or the folder's own
 * files. That also finds any cycle between single directories: it is a cycle among the parts of their nearest
 * common folder.
 *
 * @param {Source[]} sources
 * @returns {Violation[]}
 */
export function checkCycles(sources) {
  // The edge with the fewest imports is most often the mistake, so it is the one reported.
  const edges = edgesOf(sources).sort((a, b) => a.imports.length - b.imports.length);
  const remaining = new Set(edges);
  return edges.flatMap((edge) => {
    const back = shortestPath([...remaining], edge.to, edge.from);
    if (!back) return [];
    remaining.delete(edge);
    const lines = [edge, ...back].flatMap(({ imports }) => imports.slice(0, IMPORTS_SHOWN));
    return {
      where: edge.imports[0]?.split(' ')[0] ?? edge.from,
      cause: `Folders import each other: ${[edge.from, edge.to, ...back.map(({ to }) => to)].join(' → ')}.\n  ${lines.join('\n  ')}`,
      fix: 'Remove the imports of one direction, or move what both need into a folder that imports neither.',
    };
  });
}

/** @param {Source[]} sources */
function edgesOf(sources) {
  /** @type {Map<string, Edge>} */
  const edges = new Map();
  for (const { file, imports } of sources) {
    for (const { target, line } of imports) {
      const parts = target === null ? null : partsOf(file, target);
      if (!parts) continue;
      const key = `${parts.from} ${parts.to}`;
      const edge = edges.get(key) ?? { ...parts, imports: [] };
      edge.imports.push(`${file}:${line} imports ${target}`);
      edges.set(key, edge);
    }
  }
  return [...edges.values()];
}

/**
 * Names the parts of their nearest common folder that two files are in: `a/b/` for a subfolder, `a/*` for own files.
 * Returns null for files of one directory, and for those of different top-level folders.
 *
 * @param {string} file
 * @param {string} target
 */
function partsOf(file, target) {
  const [from, to] = [file.split('/').slice(0, -1), target.split('/').slice(0, -1)];
  let depth = 0;
  while (depth < from.length && from[depth] === to[depth]) depth++;
  if (depth === 0 || from.join('/') === to.join('/')) return null;
  /** @param {string[]} folders */
  const part = (folders) => `${folders.slice(0, depth + 1).join('/')}/${depth < folders.length ? '' : '*'}`;
  return { from: part(from), to: part(to) };
}

/**
 * @param {Edge[]} edges
 * @param {string} start
 * @param {string} end
 */
function shortestPath(edges, start, end) {
  /** @type {Map<string, Edge[]>} */
  const paths = new Map([[start, []]]);
  // A Map's iterator also visits the entries that are added during the loop.
  for (const [part, path] of paths)
    for (const edge of edges)
      if (edge.from === part && !paths.has(edge.to)) paths.set(edge.to, [...path, edge]);
  return paths.get(end);
}
