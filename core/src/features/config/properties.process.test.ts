import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { awkward, expectNoCrash, holds, mistyped } from '../../../test/properties.ts';
import { Sandbox } from '../../../test/sandbox.ts';
import { openCatalog } from '../../catalog/open.ts';
import { exactDuration, type LineMessage } from '../../contract/index.ts';
import { CATALOG_FEATURES } from '../../engine/catalog-features.ts';
import { compose } from '../../engine/compose.ts';
import { LocatedYaml } from '../../readers/located-yaml.ts';
import { createTestClock } from '../../timers/test-clock.ts';
import { scheduleContext } from '../schedules/context.ts';
import { selectSchedules } from '../schedules/store.ts';
import { listLeafSteps } from '../workflows/definition.ts';
import { checkWorkflowFile } from '../workflows/workflow-file.ts';
import { applyConfig } from './apply.ts';
import { exportConfig } from './export.ts';

const sandbox = new Sandbox();
const catalog = openCatalog(sandbox.home, { synchronous: 'normal' });
const runtime = compose(CATALOG_FEATURES, {
  owner: { home: sandbox.home, env: {}, host: null },
  catalog,
  clock: createTestClock(Date.UTC(2027, 2)),
  processes: { self: () => '0', check: () => 'alive' },
  machine: { zone: () => 'UTC', boot: () => ({ id: '0', at: 0 }), isCurrentBoot: () => true },
});
const context = scheduleContext(runtime);
afterAll(() => {
  catalog.close();
  sandbox.remove();
});

const apply = (text: string, dryRun = false) =>
  applyConfig(runtime, {
    file: '/work/lull.yaml',
    text,
    dryRun,
  });

const filled = awkward.filter((text) => text.trim() !== '');
const name = fc.oneof(
  fc.constantFrom('010', '1.0', 'null', 'True', '~', '__proto__'),
  awkward.map((text) => `a${text.replace(/\p{Cc}/gu, '')}`.slice(0, 60).toWellFormed().trim()),
);
const data = fc.dictionary(
  fc.constantFrom('a', '1', 'b c'),
  fc.oneof(awkward, fc.integer(), fc.boolean(), fc.array(awkward, { maxLength: 2 })),
);
const ms = fc.integer({ min: 1, max: 1e10 });
const job = fc.oneof(
  fc.record(
    {
      run: fc.oneof(filled, fc.array(filled, { minLength: 1, maxLength: 3 })),
      stdin: awkward,
      env: fc.dictionary(fc.constantFrom('A', '010', 'null'), awkward, { minKeys: 1 }),
      timeout: ms.map(exactDuration),
    },
    { requiredKeys: ['run'] },
  ),
  fc.record({ http: fc.constant('http://job.invalid/'), body: fc.oneof(awkward, data) }),
);
type Job = typeof job extends fc.Arbitrary<infer Value> ? Value : never;

const WRITERS: ((value: unknown) => string)[] = [
  (value) => JSON.stringify(value),
  (value) => JSON.stringify(value, null, '\t'),
  (value) => stringify(value),
  (value) => stringify(value, { collectionStyle: 'flow', defaultStringType: 'QUOTE_SINGLE' }),
];
const writer = fc.constantFrom(...WRITERS);

function expectPayload(given: Job | undefined, json: string | undefined): void {
  const { command, stdin, env, timeoutMs, body } = JSON.parse(json ?? '{}');
  const read =
    !given || 'run' in given
      ? { run: command, stdin, env, timeout: exactDuration(timeoutMs) || undefined }
      : { http: given.http, body: typeof given.body === 'string' ? body : body && JSON.parse(body) };
  expect(read).toEqual(given);
}

function expectLocated(problems: LineMessage[], text: string): void {
  for (const { line, message } of problems) {
    expect([line >= 1, line <= text.split('\n').length]).toEqual([true, true]);
    expectNoCrash(message);
  }
}

const jobs = fc.uniqueArray(fc.tuple(name, job), { minLength: 1, maxLength: 3, selector: ([key]) => key });
const config = fc.tuple(jobs, writer).map(([list, write]) => {
  const value = {
    schedules: Object.fromEntries(list.map(([key, each]) => [key, { cron: '0 2 * * *', ...each }])),
  };
  return { list, value, text: write(value) };
});

/** Leaves out texts that the YAML writer gets wrong, and those with a no-break space outside JSON, which Lull replaces. */
const isFaithful = ({ value, text }: { value: unknown; text: string }): boolean =>
  (text.startsWith('{"') || !text.includes('\u00A0')) &&
  JSON.stringify(parse(text)) === JSON.stringify(value);

holds(
  'a config stores what it says, and its export changes nothing',
  80,
  config.filter(isFaithful),
  async ({ list, text }) => {
    expect((await apply(text)).problems).toEqual([]);
    const stored = new Map(
      selectSchedules(context, 'true').map((row) => [row.name, JSON.parse(row.job).payload]),
    );
    expect(stored.size).toBe(list.length);
    for (const [key, each] of list) expectPayload(each, stored.get(key));
    expect(await apply(exportConfig(context).text)).toMatchObject({ problems: [], changes: [] });
    for (const row of selectSchedules(context, 'true'))
      expect(JSON.parse(row.job).payload).toBe(stored.get(row.name));
  },
);

test('no-break spaces and line ends in names and values survive an export', async () => {
  const odd = ['\u00A0a', 'a:\u00A0b', 'one\n\u00A0two\u2028\u00A0three', 'a:\nb'];
  const schedules = { 'a:\u00A0b': { cron: '@daily', run: odd, env: { A: odd[0], B: odd[2], C: ' \n' } } };
  expect((await apply(JSON.stringify({ schedules }))).problems).toEqual([]);
  expect(exportConfig(context).config).toMatchObject({ schedules });
  expect(await apply(exportConfig(context).text)).toMatchObject({ problems: [], changes: [] });
});

type Tree = Job | { parallel: Tree[] } | { steps: Tree[] };
const { steps } = fc.letrec<{ steps: Tree[]; step: Tree }>((tie) => ({
  steps: fc.array(tie('step'), { minLength: 1, maxLength: 3 }),
  step: fc.oneof(
    { maxDepth: 2 },
    job,
    fc.record({ parallel: tie('steps') }),
    fc.record({ steps: tie('steps') }),
  ),
}));
const flatten = (list: Tree[]): Job[] =>
  list.flatMap((step) =>
    'parallel' in step ? flatten(step.parallel) : 'steps' in step ? flatten(step.steps) : [step],
  );
const workflow = fc
  .tuple(steps, writer)
  .map(([list, write]) => ({ value: { steps: list }, text: write({ steps: list }) }));

holds(
  'a workflow has the steps that its file says, in order',
  80,
  workflow.filter(isFaithful),
  ({ value, text }) => {
    const { definition, problems } = checkWorkflowFile(context, { text });
    expect(problems).toEqual([]);
    const [given, leaves] = [flatten(value.steps), listLeafSteps(definition?.steps ?? [])];
    expect(leaves).toHaveLength(given.length);
    for (const [index, leaf] of leaves.entries())
      expectPayload(given[index], leaf.type === 'job' ? leaf.job.payload : undefined);
  },
);

const EXAMPLES = join(import.meta.dirname, '../../../../docs/examples');
const examples = readdirSync(EXAMPLES).map((file) => readFileSync(join(EXAMPLES, file), 'utf8'));

const KEYS =
  'schedules queues steps parallel run http url body headers header env needs cron sleep until wait signal timeout repeat workflow text batch name cwd tz when <<'.split(
    ' ',
  );
const anyShape = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('', '1s', '@daily', 'http://job.invalid/', null, '\0'),
    fc.array(tie('value'), { maxLength: 2 }),
    tie('map'),
  ),
  map: fc.dictionary(fc.constantFrom(...KEYS), tie('value'), { maxKeys: 3 }),
})).map;

holds(
  'a mistyped or misshapen file is accepted, or its problems are reported with their lines',
  300,
  fc.oneof(
    mistyped(
      fc.oneof(
        fc.constantFrom(...examples),
        config.map(({ text }) => text),
        workflow.map(({ text }) => text),
      ),
    ),
    anyShape
      .chain((shape) =>
        fc.constantFrom(
          shape,
          { steps: [shape] },
          { queues: { a: shape } },
          { schedules: { a: { cron: '@daily', ...shape } } },
        ),
      )
      .map((shape) => stringify(shape)),
  ),
  async (text) => {
    expectLocated((await apply(text, true)).problems, text);
    const { definition, problems } = checkWorkflowFile(context, { text });
    expect(problems.length === 0).toBe(definition !== undefined);
    expectLocated(problems, text);
  },
);

const node = fc.letrec<{ node: string }>((tie) => ({
  node: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('x', '*a ', '*b ', '&b y'),
    fc
      .tuple(fc.constantFrom('', '&b '), fc.array(tie('node'), { maxLength: 2 }))
      .map(([anchor, items]) => `${anchor}[${items.join(', ')}]`),
    fc
      .tuple(
        fc.constantFrom('', '&a '),
        fc.constantFrom('', '<<: *a, '),
        fc.constantFrom('k', 'l'),
        tie('node'),
      )
      .map(([anchor, merge, key, value]) => `${anchor}{ ${merge}${key}: ${value} }`),
  ),
})).node;

holds(
  'aliases and merges mean what they mean to the YAML library',
  300,
  fc.array(node, { maxLength: 5 }),
  (nodes) => {
    const text = ['&a { k: v }', '&b w', ...nodes].map((item) => `- ${item}\n`).join('');
    const { root, problems } = new LocatedYaml(text);
    fc.pre(!problems.some(({ message }) => message.includes('is inside the value that it refers to')));
    expect([root, problems]).toEqual([
      parse(text, { schema: 'failsafe', merge: true, maxAliasCount: -1 }),
      [],
    ]);
  },
);
