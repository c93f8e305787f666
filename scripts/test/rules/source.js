import { posix } from 'node:path';
import { parseSync, Visitor } from 'rolldown/utils';

/** @import { ESTree } from 'rolldown/utils' */

/**
 * @typedef {object} Import
 * @property {number} line
 * @property {string} specifier As written.
 * @property {string | null} target The file, relative to the checkout. Null for a package.
 * @property {'static' | 'type' | 'lazy'} kind
 */

/**
 * What the rules need to know about one file.
 *
 * @typedef {object} Source
 * @property {string} file Relative to the checkout, with forward slashes.
 * @property {Import[]} imports
 * @property {{ line: number, text: string }[]} strings
 * @property {{ line: number, name: string }[]} calls Such as `Date.now`. `new Date` counts only with no arguments.
 */

/**
 * @typedef {object} Violation
 * @property {string} where A file and line, a folder, or a part of the schema.
 * @property {string} cause
 * @property {string} fix
 */

/** Stands in a string for a `${…}` whose value is not a constant of the same file. */
export const UNKNOWN = '$unknown';

/**
 * @param {string} file
 * @param {string} text
 * @returns {Source}
 */
export function parseSource(file, text) {
  const { program, errors } = parseSync(file, text);
  if (errors[0]) throw new Error(`${file} cannot be parsed: ${errors[0].message}`);
  const constants = stringConstants(program);
  /** @type {Source} */
  const source = { file, imports: [], strings: [], calls: [] };

  /** @param {ESTree.Span} node */
  const lineOf = ({ start }) => text.slice(0, start).split('\n').length;
  /** @param {ESTree.Expression | null} node @param {Import['kind']} kind */
  const addImport = (node, kind) => {
    if (!node) return;
    const specifier = textOf(node, constants);
    const target = specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : null;
    source.imports.push({ line: lineOf(node), specifier, target, kind });
  };
  /** @param {ESTree.Expression} node */
  const addString = (node) => void source.strings.push({ line: lineOf(node), text: textOf(node, constants) });

  new Visitor({
    // `import { type A }` still loads the module, because of verbatimModuleSyntax.
    ImportDeclaration: (node) => addImport(node.source, node.importKind === 'type' ? 'type' : 'static'),
    ExportNamedDeclaration: (node) => addImport(node.source, node.exportKind === 'type' ? 'type' : 'static'),
    ExportAllDeclaration: (node) => addImport(node.source, node.exportKind === 'type' ? 'type' : 'static'),
    TSImportType: (node) => addImport(node.source, 'type'),
    ImportExpression: (node) => addImport(node.source, 'lazy'),
    Literal: addString,
    TemplateLiteral: addString,
    CallExpression: (node) => void source.calls.push({ line: lineOf(node), name: nameOf(node.callee) }),
    NewExpression(node) {
      if (node.arguments.length === 0)
        source.calls.push({ line: lineOf(node), name: `new ${nameOf(node.callee)}` });
    },
  }).visit(program);

  // The scripts are JavaScript, whose type-only imports are in comments.
  for (const match of text.matchAll(/^\/\*\* @import .* from '(.+)' \*\/$/gm)) {
    const span = { start: match.index, end: match.index };
    addImport({ type: 'Literal', value: match[1] ?? '', raw: null, ...span }, 'type');
  }
  return source;
}

/** @param {ESTree.Program} program */
function stringConstants({ body }) {
  /** @type {Map<string, string>} */
  const constants = new Map();
  for (const statement of body) {
    const declaration = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (declaration?.type !== 'VariableDeclaration') continue;
    for (const { id, init } of declaration.declarations)
      if (id.type === 'Identifier' && init) constants.set(id.name, textOf(init, constants));
  }
  return constants;
}

/**
 * @param {ESTree.Expression} node
 * @param {Map<string, string>} constants
 * @returns {string}
 */
function textOf(node, constants) {
  if (node.type === 'Literal' && typeof node.value === 'string') return node.value;
  if (node.type === 'Identifier') return constants.get(node.name) ?? UNKNOWN;
  if (node.type !== 'TemplateLiteral') return UNKNOWN;
  const values = node.expressions.map((expression) => textOf(expression, constants));
  return node.quasis.map(({ value }, index) => value.raw + (values[index] ?? '')).join('');
}

/**
 * @param {ESTree.Expression} node
 * @returns {string}
 */
function nameOf(node) {
  if (node.type === 'Identifier') return node.name;
  if (node.type !== 'MemberExpression' || node.property.type !== 'Identifier') return UNKNOWN;
  return `${nameOf(node.object)}.${node.property.name}`;
}
