import { isBelowFeatures } from './layers.js';
import { UNKNOWN } from './source.js';
import { ownerOf } from './table-owners.js';

/** @import { Source, Violation } from './source.js' */

/** @typedef {{ type: string, name: string, tbl_name: string, sql: string | null }} SchemaRow A row of sqlite_schema. */

const TABLE = String.raw`(?:\w+\.)?["\[]?([\w$]+)["\]]?`;
const ON_CONFLICT = String.raw`(?:\s+OR\s+\w+)?`;
const WRITES = [
  new RegExp(String.raw`\b(?:INSERT${ON_CONFLICT}|REPLACE)\s+INTO\s+${TABLE}`, 'gi'),
  new RegExp(
    String.raw`\bUPDATE${ON_CONFLICT}\s+${TABLE}(?:\s+AS\s+\w+)?(?:\s+INDEXED\s+BY\s+\w+|\s+NOT\s+INDEXED)?\s+SET\b`,
    'gi',
  ),
  new RegExp(String.raw`\bDELETE\s+FROM\s+${TABLE}`, 'gi'),
];
// The list after FROM or JOIN: tables or table functions, each with an optional alias.
const READS = /(?<!DELETE\s+)\b(?:FROM|JOIN)\s+((?:[\w$]+(?:\([^()]*\))?(?:\s+(?:AS\s+)?\w+)?\s*,\s*)*\w+)/g;

const ADD_OWNER = 'Add it to its folder in scripts/test/rules/table-owners.js.';

/**
 * @param {Source} source
 * @returns {Violation[]}
 */
export function checkTableAccess({ file, strings }) {
  if (!file.startsWith('core/src/') || file.startsWith('core/src/catalog/migrations/')) return [];
  return strings.flatMap(({ line, text }) =>
    checkSql(text, file).map((problem) => ({ where: `${file}:${line}`, ...problem })),
  );
}

/**
 * A trigger is code of the folder that owns the table it is on.
 *
 * @param {SchemaRow[]} schema
 * @returns {Violation[]}
 */
export function checkSchema(schema) {
  return schema.flatMap(({ type, name, tbl_name: table, sql }) => {
    const owner = ownerOf(table);
    const where = `core/src/catalog/migrations, ${type} ${name}`;
    if (type === 'table' && !owner)
      return [{ where, cause: `The table ${name} has no owner.`, fix: ADD_OWNER }];
    if (type !== 'trigger' || !owner) return [];
    return checkSql(sql ?? '', owner).map(({ cause }) => ({
      where,
      cause: `The trigger is on ${table}, a table of ${owner}. ${cause}`,
      fix: "Drop the trigger in a new migration, and do its work in a listener in the other table's folder.",
    }));
  });
}

/**
 * @param {string} text
 * @param {string} path The file or folder that runs it.
 */
function checkSql(text, path) {
  const sql = text.replace(/--.*/g, '');
  const problems = [];
  for (const table of writtenTables(sql)) {
    const owner = ownerOf(table);
    if (table.includes(UNKNOWN))
      problems.push({
        cause: 'It writes a table whose name is computed.',
        fix: 'Name the table in the statement.',
      });
    else if (!owner) problems.push({ cause: `It writes ${table}, which has no owner.`, fix: ADD_OWNER });
    else if (!path.startsWith(owner)) {
      problems.push({
        cause: `It writes ${table}, which belongs to ${owner}.`,
        fix: `Move the statement to ${owner}, and call it from here or run it there in a listener.`,
      });
    }
  }
  for (const table of isBelowFeatures(path) ? readTables(sql) : []) {
    const owner = ownerOf(table);
    if (!owner?.startsWith('core/src/features/')) continue;
    problems.push({
      cause: `It reads ${table}, which belongs to ${owner}, a higher layer.`,
      fix: `Move the query to ${owner}, and have that feature pass the result in.`,
    });
  }
  return problems;
}

/** @param {string} sql */
function writtenTables(sql) {
  const tables = WRITES.flatMap((pattern) => [...sql.matchAll(pattern)])
    // "Delete from the list" is English. In lower case, only a known table marks a statement.
    .filter(([statement, table = '']) => /^[A-Z]{6}/.test(statement) || ownerOf(table.toLowerCase()))
    .map(([, table = '']) => table.toLowerCase());
  return new Set(tables);
}

/** @param {string} sql */
function readTables(sql) {
  const lists = [...sql.matchAll(READS)].map(([, list = '']) => list.replace(/\(.*?\)/g, ''));
  return new Set(lists.flatMap((list) => list.split(',')).map((item) => /\w+/.exec(item)?.[0] ?? ''));
}
