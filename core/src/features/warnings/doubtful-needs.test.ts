import { expect, test } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';

async function start() {
  const { call, readings } = await startWithSensors();
  const warningsOf = async (need: string) =>
    (await call('jobs.check', { job: { command: 'true', while: [need] }, naming: 'label' })).warnings;
  return { readings, warningsOf };
}

test.each([
  ['path: /tmp', 'starts with a space. Did you mean "path:/tmp"?'],
  ['free:1G:/tmp ', 'ends with a space. Did you mean "free:1G:/tmp"?'],
  ['path:/tmp,online', 'If "online" is another'],
  ['no-process:steam, ac', 'If "ac" is another'],
])('%j gets a warning', async (need, warning) => {
  expect(await (await start()).warningsOf(need)).toEqual([expect.stringContaining(warning)]);
});

test.each(['path:/tmp/a b,c', 'check: true;ac', 'no-process: steam', 'ac'])('%j gets none', async (need) => {
  expect(await (await start()).warningsOf(need)).toEqual([]);
});

test('unmetered gets a warning only where the system does not say', async () => {
  const { readings, warningsOf } = await start();
  expect(await warningsOf('unmetered')).toEqual([
    expect.stringMatching(/^Lull cannot tell.*the job will wait/),
  ]);
  readings.metered = true;
  expect(await warningsOf('unmetered')).toEqual([]);
});
