import { expect, test } from 'vitest';
import { until } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { APP_IS_OPEN } from '../platform/open-app.ts';

test.each([
  ['opens its window', `echo '${APP_IS_OPEN}'; ${until('never')}`, 0, /^Opened the app/],
  ['leaves it to one that is running', 'exit 0', 0, /already running/],
  ['fails', 'echo Missing X server >&2; exit 1', 3, /exit code 1\.\nMissing X server[^]*lull serve --web/],
  ['is killed', 'kill -KILL $$', 3, /ended as it started, with SIGKILL/],
])('lull open reports an app that %s', async (_what, script, code, words) => {
  const sandbox = createSandbox();
  sandbox.write('electron', `#!/bin/sh\n${script}\n`, 0o755);
  Object.assign(sandbox.env, { ELECTRON_OVERRIDE_DIST_PATH: sandbox.work, DISPLAY: 'unused' });
  expect(await sandbox.lull('open')).toMatchObject({
    code,
    [code ? 'stderr' : 'stdout']: expect.stringMatching(words),
  });
});
