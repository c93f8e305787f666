import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { checkRules } from './rules.js';

const check = (files) => checkRules(files, []);
const checkOne = (file, text) => check({ [file]: text });

function checkSchema(sql) {
  const db = new Database(':memory:');
  db.exec(sql);
  const schema = db.prepare('SELECT * FROM sqlite_schema').all();
  db.close();
  return checkRules({}, schema);
}

/** One report, which names a place and a cause, and has a fix. */
const report = (where, cause, fix) => [
  expect.toSatisfy((text) => {
    const [before, after = ''] = text.split('\n  Fix: ');
    return before.startsWith(`${where}\n`) && before.includes(cause) && after.includes(fix);
  }, `a report at ${where} of "${cause}", with the fix "${fix}"`),
];

describe('layers', () => {
  test.each([
    "import { a } from '../features/idle/a.ts';",
    "import type { A } from '../features/idle/a.ts';",
    "import '../features/idle/a.ts';",
    "export { a } from '../features/idle/a.ts';",
    "export type * from '../features/idle/a.ts';",
    "export const load = () => import('../features/idle/a.ts');",
    'export const load = () => import(`../features/idle/a.ts`);',
    "export type A = import('../features/idle/a.ts').A;",
  ])('an import from a higher layer is reported: %s', (line) => {
    expect(checkOne('core/src/queue/gate.ts', `// A comment\n${line}`)).toEqual([
      'core/src/queue/gate.ts:2\n' +
        '  queue imports core/src/features/idle/a.ts, which is in a higher layer.\n' +
        '  Fix: Move what it needs down to queue or below, or have the higher layer pass it in.',
    ]);
  });

  test.each([
    ['core/src/engine/a.ts', '../keeper/b.ts', 'a process of its own', 'to tasks/ or below'],
    ['core/src/queue/a.ts', '../contract/base/b.ts', 'from outside the contract', 'contract/index.ts'],
    ['core/src/queue/a.ts', '../index.ts', 'higher layer', 'down to queue'],
    ['core/src/queue/a.ts', '../../test/world.ts', 'outside it', 'only files of core/src'],
    ['core/src/host/a.ts', 'electron', 'must also run without it', 'to electron/'],
    ['core/src/contract/a.ts', 'node:os', 'only zod and fastest-levenshtein', 'higher layer'],
    ['core/src/cli/a.ts', '../host/b.ts', 'slows the start', 'await import()'],
    ['renderer/src/ui/a.tsx', '../navigation/b.ts', 'higher layer', 'down to ui'],
    ['renderer/src/features/jobs/a.tsx', '../../app/b.tsx', 'higher layer', 'down to features'],
    ['renderer/src/ui/a.tsx', '../../../core/src/contract/index.ts', 'outside it', 'internal/contract'],
    ['renderer/src/ui/a.tsx', '@lull/core/internal/host', 'imports @lull/core/internal/host', 'only through'],
    ['electron/a.ts', '@lull/core', 'imports @lull/core', 'internal/host'],
    ['electron/a.ts', '../core/src/host/b.ts', 'outside it', 'internal/host'],
  ])('%s may not import %s', (file, specifier, cause, fix) => {
    expect(checkOne(file, `import { type B } from '${specifier}';`)).toEqual(report(`${file}:1`, cause, fix));
  });

  test.each([
    ['core/src/features/idle/a.ts', "import '../../queue/store/b.ts'; import '../needs/b.ts';"],
    ['core/src/queue/a.ts', "import '../contract/index.ts'; // import '../engine/b.ts';"],
    ['core/src/queue/a.test.ts', "import '../engine/b.ts';"],
    ['core/src/contract/jobs/a.ts', "import 'zod'; import '../base/b.ts';"],
    ['core/src/cli/a.ts', "import type { B } from '../host/b.ts'; await import('../host/b.ts');"],
    ['renderer/src/ui/a.tsx', "import '../data/b.ts'; import '@lull/core/internal/contract'; <p />;"],
  ])('%s may have %s', (file, text) => {
    expect(checkOne(file, text)).toEqual([]);
  });

  test('a new folder must be given a layer', () => {
    const file = 'core/src/extras/a.ts';
    expect(checkOne(file, '')).toEqual(report(file, 'core/src/extras is in no layer', 'rules/layers.js'));
  });
});

describe('cycles', () => {
  test('two folders that import each other are reported at the direction with fewer imports', () => {
    const files = {
      'e2e/web/a.spec.ts': "import '../support/b.ts';\nimport '../support/c.ts';",
      'e2e/support/d.ts': "import type { E } from '../web/e.ts';",
    };
    expect(check(files)).toEqual([
      'e2e/support/d.ts:1\n' +
        '  Folders import each other: e2e/support/ → e2e/web/ → e2e/support/.\n' +
        '  e2e/support/d.ts:1 imports e2e/web/e.ts\n' +
        '  e2e/web/a.spec.ts:1 imports e2e/support/b.ts\n' +
        '  e2e/web/a.spec.ts:2 imports e2e/support/c.ts\n' +
        '  Fix: Remove the imports of one direction, or move what both need into a folder that imports neither.',
    ]);
  });

  test.each([
    [
      'a folder and its subfolder',
      { 'core/src/queue/a.ts': "import './store/b.ts';", 'core/src/queue/store/c.ts': "import '../d.ts';" },
      'core/src/queue/* → core/src/queue/store/ → core/src/queue/*',
    ],
    [
      'sibling trees whose single directories form no cycle',
      {
        'renderer/src/features/a/x/1.ts': "import '../../b/y/2.ts';",
        'renderer/src/features/b/3.ts': "import '../a/4.ts';",
      },
      'renderer/src/features/a/ → renderer/src/features/b/ → renderer/src/features/a/',
    ],
    [
      'three folders, with a lazy import and one in a comment',
      {
        'scripts/a/1.js': "import '../b/2.js';",
        'scripts/b/3.js': "await import('../c/4.js');",
        'scripts/c/5.js': "/** @import { T } from '../a/6.js' */",
      },
      'scripts/a/ → scripts/b/ → scripts/c/ → scripts/a/',
    ],
  ])('a cycle is found between %s', (_, files, cycle) => {
    expect(check(files)).toEqual(report(`${Object.keys(files)[0]}:1`, cycle, 'one direction'));
  });

  test('two ways to one folder are no cycle', () => {
    const files = {
      'scripts/1.js': "import './a/2.js'; import './b/3.js';",
      'scripts/a/2.js': "import '../b/3.js';",
    };
    expect(check(files)).toEqual([]);
  });
});

describe('tables', () => {
  const FEATURE = 'core/src/features/idle/store.ts';

  test.each([
    "'INSERT INTO jobs (id) VALUES (1)'",
    "'INSERT OR IGNORE INTO main.jobs VALUES (1)'",
    "'REPLACE INTO jobs VALUES (1)'",
    '`WITH due AS (SELECT 1)\n UPDATE OR FAIL jobs AS job\n SET state = ${state}`',
    '\'DELETE FROM "jobs"\'',
    "'delete from jobs'",
    '`DELETE FROM ${OLD}`',
  ])("a write to another folder's table is reported: %s", (sql) => {
    expect(checkOne(FEATURE, `const OLD = 'jobs WHERE old';\nrun(${sql});`)).toEqual([
      `${FEATURE}:2\n` +
        '  It writes jobs, which belongs to core/src/queue/.\n' +
        '  Fix: Move the statement to core/src/queue/, and call it from here or run it there in a listener.',
    ]);
  });

  test.each([
    ["'DELETE FROM tags'", 'tags, which has no owner', 'table-owners.js'],
    ['`DELETE FROM ${table}`', 'whose name is computed', 'Name the table'],
  ])('a write that cannot be matched to an owner is reported: %s', (sql, cause, fix) => {
    expect(checkOne(FEATURE, `run(${sql});`)).toEqual(report(`${FEATURE}:1`, cause, fix));
  });

  test.each([
    'SELECT 1 FROM batch_files',
    'SELECT 1 FROM jobs JOIN batch_files USING (id)',
    'SELECT 1 FROM json_each(:a, :b) AS ids, jobs job, batch_files',
  ])("a read of a feature's table from below is reported: %s", (sql) => {
    expect(checkOne('core/src/queue/gate.ts', `run('${sql}');`)).toEqual(
      report('core/src/queue/gate.ts:1', 'reads batch_files', 'query to core/src/features/batches/'),
    );
  });

  test.each([
    ['core/src/queue/store/a.ts', 'INSERT INTO jobs VALUES (1) ON CONFLICT DO UPDATE SET id = 2'],
    ['core/src/features/batches/a.ts', 'UPDATE batch_files SET a = (SELECT 1 FROM jobs, schedules)'],
    ['core/src/catalog/migrations/a.ts', 'UPDATE jobs SET a = (SELECT 1 FROM schedules)'],
    ['core/src/queue/a.ts', 'Delete from the list all jobs that came from schedules. Update Lull.'],
  ])('%s may have: %s', (file, sql) => {
    expect(checkOne(file, `run('${sql}');`)).toEqual([]);
  });

  test('a table of the schema needs an owner', () => {
    expect(checkSchema('CREATE TABLE jobs (id); CREATE TABLE tags (id)')).toEqual(
      report('core/src/catalog/migrations, table tags', 'has no owner', 'table-owners.js'),
    );
  });

  test("a trigger may write its own folder's tables, and no others", () => {
    const schema = (table) => `
      CREATE TABLE jobs (id); CREATE TABLE ${table} (id);
      CREATE TRIGGER follow AFTER UPDATE OF id ON jobs BEGIN UPDATE ${table} SET id = new.id; END`;
    expect(checkSchema(schema('job_counts'))).toEqual([]);
    expect(checkSchema(schema('firings'))).toEqual(
      report('core/src/catalog/migrations, trigger follow', 'writes firings', 'in a listener'),
    );
  });
});

describe('clocks', () => {
  test.each([
    ['Date.now();', 'calls Date.now()'],
    ['new Date();', 'calls new Date()'],
    ['performance.now();', 'calls performance.now()'],
    ['Math.random();', 'calls Math.random()'],
    ['setTimeout(run, 5);', 'calls setTimeout()'],
    ['globalThis.setInterval(run, 5);', 'calls globalThis.setInterval()'],
    ["import '../platform/system-clock.ts';", 'imports the system clock'],
  ])('%s is reported in the domain, and allowed in the host', (line, cause) => {
    expect(checkOne('core/src/queue/a.ts', line)).toEqual(
      report('core/src/queue/a.ts:1', cause, 'injected Clock'),
    );
    expect(checkOne('core/src/host/a.ts', line)).toEqual([]);
  });

  test('a date made from a given time is allowed', () => {
    expect(checkOne('core/src/queue/a.ts', 'new Date(clock.now());')).toEqual([]);
  });
});

describe("users' paths", () => {
  test.each([
    "import { statSync } from 'node:fs';",
    "import { stat } from 'node:fs/promises';",
    "import fs from 'fs';",
    "export const load = () => import('node:fs');",
  ])('a feature may not call the file system itself: %s', (line) => {
    const file = 'core/src/features/batches/a.ts';
    expect(checkOne(file, line)).toEqual(report(`${file}:1`, 'a share that hangs', 'platform/user-files'));
  });

  test("a type is allowed anywhere, and a call where Lull's own data is handled", () => {
    expect(checkOne('core/src/features/batches/a.ts', "import type { Stats } from 'node:fs';")).toEqual([]);
    expect(checkOne('core/src/features/log/a.ts', "import { statSync } from 'node:fs';")).toEqual([]);
  });
});
