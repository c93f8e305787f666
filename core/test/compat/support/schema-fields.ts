interface JsonSchema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  required?: string[];
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema | JsonSchema[] | boolean;
  prefixItems?: JsonSchema[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
}

interface Field {
  /** JSON types, and choices after an equals sign. */
  types: string[];
  required?: true;
  default?: unknown;
  least?: number;
  most?: number;
}

/** The fields of a schema by path. Unions are merged, so that splitting or joining one changes nothing. */
export type Fields = Record<string, Field>;

// Steps nest without end.
const MAX_DEPTH = 6;

function branchesOf(root: object, schema: JsonSchema): JsonSchema[] {
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  const target = $ref
    ?.split('/')
    .slice(1)
    .reduce((parent, key) => (parent as Record<string, object>)[key] ?? {}, root);
  const parts = target ? [target] : (anyOf ?? oneOf ?? allOf);
  if (!parts) return [own];
  return parts
    .flatMap((part) => branchesOf(root, part))
    .map((branch) => ({
      ...own,
      ...branch,
      properties: { ...own.properties, ...branch.properties },
      required: [...(own.required ?? []), ...(branch.required ?? [])],
    }));
}

function typesOf(branch: JsonSchema): string[] {
  const choices = branch.enum ?? ('const' in branch ? [branch.const] : undefined);
  return choices?.map((choice) => `=${String(choice)}`) ?? [branch.type ?? 'any'].flat();
}

function describe(branches: JsonSchema[], required: boolean): Field {
  const bounded = branches.filter(({ type }) => type !== 'null');
  const least = Math.min(...bounded.map((branch) => branch.minimum ?? -Infinity));
  const most = Math.max(...bounded.map((one) => one.maximum ?? one.maxLength ?? one.maxItems ?? Infinity));
  return {
    types: [...new Set(branches.flatMap(typesOf))].sort(),
    ...(required && { required }),
    default: branches.find((branch) => 'default' in branch)?.default,
    ...(Math.abs(least) < Number.MAX_SAFE_INTEGER && { least }),
    ...(Math.abs(most) < Number.MAX_SAFE_INTEGER && { most }),
  };
}

export function flattenSchema(root: object): Fields {
  const fields: Fields = {};
  function visit(path: string[], schemas: (JsonSchema | boolean | undefined)[], required: boolean): void {
    const branches = schemas.flatMap((schema) =>
      typeof schema === 'object' ? branchesOf(root, schema) : [],
    );
    if (branches.length === 0 || path.length > MAX_DEPTH) return;
    fields[path.join('.')] = describe(branches, required);
    const objects = branches.filter(({ type }) => type === 'object');
    for (const key of new Set(objects.flatMap(({ properties = {} }) => Object.keys(properties)))) {
      const children = objects.map(({ properties }) => properties?.[key]);
      const always = objects.every((object) => object.required?.includes(key));
      visit([...path, key], children, always);
    }
    const members = branches.flatMap((one) => [one.additionalProperties, one.items, one.prefixItems].flat());
    visit([...path, '*'], members, false);
  }
  visit([], [root], false);
  return fields;
}

function covers(types: string[], type: string): boolean {
  const wider = type.startsWith('=') ? 'string' : type === 'integer' ? 'number' : type;
  return types.includes(type) || types.includes(wider) || types.includes('any');
}

function stillAccepts(was: Field, is: Field): boolean {
  return (
    was.types.every((type) => covers(is.types, type)) &&
    (was.required === true || !is.required) &&
    JSON.stringify(was.default) === JSON.stringify(is.default) &&
    (is.least ?? -Infinity) <= (was.least ?? -Infinity) &&
    (is.most ?? Infinity) >= (was.most ?? Infinity)
  );
}

/** A list of codes may grow, but a list of states may not. */
function stillReturns(path: string, was: Field, is: Field): boolean {
  const mayGrow = was.types.some((type) => type.startsWith('=')) && !/(^|\.)state$/.test(path);
  return (
    was.types.every((type) => is.types.includes(type)) &&
    is.types.every((type) => covers(was.types, type) || (mayGrow && type.startsWith('='))) &&
    (is.required === true || !was.required)
  );
}

/** Lists what an input no longer accepts, or what an output no longer guarantees. */
export function schemaDifferences(side: 'input' | 'output', recorded: Fields, actual: Fields): string[] {
  const changed = Object.entries(recorded).flatMap(([path, was]) => {
    const is = actual[path];
    if (is && (side === 'input' ? stillAccepts(was, is) : stillReturns(path, was, is))) return [];
    return [`${path}: was ${JSON.stringify(was)}, is ${JSON.stringify(is) ?? 'missing'}`];
  });
  const newlyRequired = Object.keys(actual).filter(
    (path) =>
      side === 'input' &&
      actual[path]?.required &&
      !recorded[path] &&
      recorded[path.replace(/\.?[^.]*$/, '')]?.types.includes('object'),
  );
  return [...changed, ...newlyRequired.map((path) => `${path}: is new and required`)];
}
