import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { jsonSchemaOf } from './json-schemas.ts';

const DOCS = `${import.meta.dirname}/../../../../docs`;
const fits = (kind: 'config' | 'workflow', text: string) =>
  new Ajv({ strict: false }).validate(jsonSchemaOf(kind), parse(text));

// To publish a change: npx vitest run json-schemas --update
test.each(['config', 'workflow'] as const)(
  'the published schema of a %s is the current one',
  async (kind) => {
    await expect(`${JSON.stringify(jsonSchemaOf(kind), null, 2)}\n`).toMatchFileSnapshot(
      `${DOCS}/schemas/${kind}.schema.json`,
    );
  },
);

test.each(['approved-archive.yaml', 'disk-report.json'])('the example %s fits the schema', (name) => {
  expect(fits('workflow', readFileSync(`${DOCS}/examples/${name}`, 'utf8'))).toBe(true);
});

test.each([
  ['workflow', 'steps: [{ parallel: [{ sleep: 5m }] }]', '5m', '5'],
  ['workflow', 'steps: [{ run: a, queue: q }]', 'queue', 'wait'],
  ['workflow', 'steps: [{ run: a }]', 'run', 'name'],
  ['config', 'schedules: { a: { cron: "@daily", run: a } }', 'cron', 'tz'],
  ['config', 'schedules: { a: { cron: "@daily", run: a, catchUp: all } }', 'catchUp', 'catchup'],
  ['config', 'queues: { a: { when: idle } }', 'idle', 'idel'],
] as const)('the %s "%s" fits, and does not with %s changed to %s', (kind, text, right, wrong) => {
  expect([fits(kind, text), fits(kind, text.replace(right, wrong))]).toEqual([true, false]);
});
