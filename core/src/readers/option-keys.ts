import {
  isRepeatable,
  joinParsed,
  listOptions,
  tryOr,
  withoutUndefined,
  type ChangesOf,
  type OptionTable,
  type ValueType,
} from '../contract/index.ts';
import type { LocatedYaml, Path } from './located-yaml.ts';

export const keysOf = (table: OptionTable): string[] => listOptions(table).map(({ key }) => key);

/** YAML reads `path: /mnt` as a key and a value. Returns the item without that space, if the option would take it. */
function withoutSpace(type: ValueType, item: unknown): string | undefined {
  if (type.shape !== 'list' || typeof item !== 'object' || item === null || Array.isArray(item))
    return undefined;
  const [pair, ...others] = Object.entries(item);
  if (typeof pair?.[1] !== 'string' || others.length > 0) return undefined;
  const text = pair.join(':');
  return tryOr(() => type.parse(text), null) === null ? undefined : text;
}

function readValue(file: LocatedYaml, type: ValueType, given: unknown, path: Path): unknown {
  if (given === undefined) return undefined;
  // A file declares every option, so unsetting one is the same as leaving its key out.
  if (given === 'none' && type.unsetBy !== 'nothing') return undefined;
  if (!isRepeatable(type)) {
    const isUnset = (text: string): boolean => type.unsetBy === 'none-or-blank' && /^(null|~|)$/.test(text);
    return file.text(given, path, (text) => (isUnset(text) ? null : type.parse(text)));
  }
  if (type.shape === 'map' && !Array.isArray(given) && typeof given !== 'string')
    return file.textMap(given, path);
  const items = [given].flat().flatMap((item, index) => {
    const meant = withoutSpace(type, item);
    if (meant === undefined) return file.text(item, [...path, index], (text) => [type.parse(text)]) ?? [];
    file.addNotSingle([...path, index], `Remove the space after the colon: ${meant}`);
    return [];
  });
  return joinParsed(type, items);
}

/** Reads the keys of a table from one map of a file. An invalid value is reported at its line, and left out. */
export function readOptionKeys<Table extends OptionTable>(
  file: LocatedYaml,
  table: Table,
  keys: Record<string, unknown>,
  path: Path,
): ChangesOf<Table> {
  const entries = listOptions(table).map(({ field, key, type }) => {
    const value = readValue(file, type, keys[key], [...path, key]);
    const issues = type.schema.nullish().safeParse(value).error?.issues ?? [];
    for (const issue of issues)
      file.addProblem([...path, key, ...(issue.path as Path)], `"${key}" ${issue.message}.`);
    return [field, issues.length === 0 ? value : undefined];
  });
  return withoutUndefined(Object.fromEntries(entries) as ChangesOf<Table>);
}
