import config from '../../../../docs/schemas/config.schema.json';
import workflow from '../../../../docs/schemas/workflow.schema.json';
import type { Path } from './yaml-position.ts';

/** The parts of a JSON Schema that completion reads. */
export interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  examples?: unknown[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  allOf?: Schema[];
  $ref?: string;
  definitions?: Record<string, Schema>;
}

/** A test keeps these files equal to what `lull schema` prints. */
const SCHEMAS = { config, workflow } as Record<'config' | 'workflow', Schema>;

/** A schema, and each one that it refers to or offers as an alternative. */
function expand(root: Schema, schema: Schema | boolean | undefined): Schema[] {
  if (typeof schema !== 'object') return [];
  const referred =
    schema.$ref === undefined ? undefined : root.definitions?.[schema.$ref.split('/').at(-1) ?? ''];
  return [
    schema,
    ...[referred, ...(schema.anyOf ?? []), ...(schema.allOf ?? [])].flatMap((each) => expand(root, each)),
  ];
}

/** Every form that the value at a path can have. */
export function schemasAt(file: keyof typeof SCHEMAS, path: Path): Schema[] {
  const root = SCHEMAS[file];
  const childOf = ({ items, properties = {}, additionalProperties }: Schema, key: Path[number]): Schema[] =>
    expand(root, key === 0 ? items : Object.hasOwn(properties, key) ? properties[key] : additionalProperties);
  return path.reduce((schemas, key) => schemas.flatMap((schema) => childOf(schema, key)), [root]);
}
