import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../../../../test/world.ts';
import { openCatalog } from '../../open.ts';
import { MIGRATIONS } from '../list.ts';

test("a waiting job's check gets that job's variables, and the rest of its gate stays", () => {
  const { home } = createSandbox();
  const check = { type: 'check', line: 'true', cwd: '/' };
  const gate = { turn: 'nightly', needs: [{ type: 'ac' }, check] };
  const variables = { env: { TARGET: 'nas' }, envFile: '/job.env' };
  const old = openCatalog(home, { synchronous: 'normal' }, MIGRATIONS.slice(0, 2));
  const insert = old.sql(`
    INSERT INTO jobs (queue, kind, name, priority, payload, gate, attempt_limit, fail_on_crash, created_at, run_at)
    VALUES ('default', 'command', 'job', 1, ?, ?, 1, 0, 0, 0)`);
  for (const payload of [JSON.stringify(variables), '{}', '{damaged'])
    insert.run(payload, JSON.stringify(gate));
  old.close();

  const catalog = openCatalog(home, { synchronous: 'normal' });
  onTestFinished(() => catalog.close());
  const gates = catalog.sql<string>('SELECT gate FROM jobs ORDER BY id').pluck().all();
  const withVariables = { ...gate, needs: [{ type: 'ac' }, { ...check, ...variables }] };
  expect(gates).toEqual([withVariables, gate, gate].map((each) => JSON.stringify(each)));
  expect(catalog.sql('SELECT total FROM lanes ORDER BY total').pluck().all()).toEqual([1, 2]);
});
