import { expect, test } from 'vitest';
import type { BatchSpec } from '../../contract/index.ts';
import { planJob } from '../../tasks/job-plan.ts';
import { itemOf } from '../batches/batch-item.ts';
import { featuresBeyond, levelOfJob } from './levels.ts';

const cases: [Partial<BatchSpec> & Pick<BatchSpec, 'job'>, number, string[]][] = [
  [{ job: { command: 'cp {} {dir}/{stem}.{out}' } }, 1, []],
  [{ job: { command: 'echo {ext}' }, earlierPlaceholders: true }, 1, []],
  [{ job: { command: 'cp {} {out}', out: '{name}' } }, 5, ['out']],
  [{ job: { command: 'echo {ext}' } }, 5, ['{ext} and {reldir}']],
  [{ job: { command: 'true', finally: 'echo $LULL_FILE_RELDIR' } }, 5, ['{ext} and {reldir}']],
  [{ job: { command: 'echo {}' }, from: '-' }, 5, ['lists']],
];

test.each(cases)('a job of the batch %j needs a worker of level %i', (given, level, names) => {
  const spec = { folder: '/in', ...given };
  const payload = JSON.stringify({ ...planJob(spec.job).payload, ...itemOf(spec, 'a.txt') });
  expect([levelOfJob(payload), featuresBeyond(4, payload).map(({ name }) => name)]).toEqual([level, names]);
});
