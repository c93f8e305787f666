import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import type { Rig } from '../support/rig.ts';
import { flattenSchema, type Fields } from '../support/schema-fields.ts';

type Methods = Record<string, Record<'input' | 'output', z.ZodType>>;

/** The fields of both kinds of file, and of each API method's input and output. */
export async function schemas(rig: Rig): Promise<Record<string, Fields>> {
  const [config, workflow] = await rig.must('schema config \n schema workflow');
  const contract = createRequire(join(rig.build, 'core/package.json')).resolve(
    '@lull/core/internal/contract',
  );
  const { methods } = (await import(pathToFileURL(contract).href)) as { methods: Methods };
  const ofMethods = Object.entries(methods).flatMap(([name, method]) =>
    (['input', 'output'] as const).map((io) => {
      const schema = z.toJSONSchema(method[io], { io, unrepresentable: 'any' });
      return [`${name} ${io}`, flattenSchema(schema)];
    }),
  );
  return {
    'config file input': flattenSchema(config),
    'workflow file input': flattenSchema(workflow),
    ...Object.fromEntries(ofMethods),
  };
}
