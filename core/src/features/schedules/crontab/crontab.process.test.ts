import { expect, test } from 'vitest';
import { startHosted } from '../../../../test/hosted.ts';

test('an imported line runs as under cron: at home, in its shell, with its variables and input, and not again after a crash', async () => {
  const { call, finished, output, sandbox } = await startHosted();
  const text = `SHELL=/bin/bash\nHOME=${sandbox.work}\nWHO=$USER\n@daily [[ -n $BASH ]] && echo $PWD $WHO && cat /dev/stdin%50\\%%two`;
  const [entry] = (await call('schedules.import', { text })).entries;
  const { id } = await call('schedules.run', { name: entry?.name ?? '' });
  expect(await finished(id)).toMatchObject({ state: 'succeeded', onCrash: 'fail' });
  expect(await output(id)).toBe(`${sandbox.work} $USER\n50%\ntwo\n`);
});
