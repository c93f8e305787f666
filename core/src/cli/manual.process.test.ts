import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { Ajv } from 'ajv';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { blocksOf, PAGES, read } from '../../test/manual-pages.ts';
import { startHosted } from '../../test/hosted.ts';
import { LAUNCHER } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { jsonSchemaOf } from '../features/config/json-schemas.ts';
import { parseEnvFile } from '../readers/env-file.ts';
import { setHung } from '../platform/user-files/hung-mounts.ts';

// A block whose fence names a file is saved as that, and one of plain `sh` that calls lull is run.
// `sh elsewhere` marks what needs another machine or changes this one; its commands and flags are only looked up.

const isRun = ({ language, label, text }: ReturnType<typeof blocksOf>[number]) =>
  language === 'sh' && !label && /^lull /m.test(text);

test.each(PAGES.filter((page) => blocksOf(page).some(isRun)))(
  'the examples of %s run as they are',
  async (page) => {
    const sandbox = createSandbox();
    sandbox.write('bin/lull', `#!/bin/sh\nexec '${process.execPath}' -- '${LAUNCHER}' "$@"\n`, 0o755);
    for (const name of ['Photos/a.jpg', 'README.md']) sandbox.write(name);
    const lists = { 'hosts.txt': 'nas', 'urls.txt': 'http://job.invalid/a', 'pairs.tsv': 'a\tb' };
    for (const [name, line] of Object.entries(lists)) sandbox.write(name, line);
    symlinkSync(dirname(LAUNCHER), sandbox.path('scripts'));
    const options = {
      cwd: sandbox.work,
      env: {
        ...sandbox.env,
        PATH: `${sandbox.path('bin')}:${dirname(process.execPath)}:${sandbox.env.PATH}`,
      },
    };
    for (const block of blocksOf(page)) {
      const { language, label, text } = block;
      if (isRun(block))
        await expect(promisify(execFile)('/bin/sh', ['-ec', text], options)).resolves.toBeDefined();
      if (!label.includes('.')) continue;
      sandbox.write(label, text);
      if (language === 'dotenv') expect(parseEnvFile(text, label)).not.toEqual({});
      if (language === 'yaml') {
        const schema = jsonSchemaOf('steps' in parse(text) ? 'workflow' : 'config');
        expect(new Ajv({ strict: false }).validate(schema, parse(text))).toBe(true);
      }
    }
  },
);

test('the manual lists exactly the metrics that there are', async () => {
  const { call, finished, sandbox } = await startHosted();
  await call('batches.start', { folder: sandbox.work, job: { command: 'true' } });
  await call('schedules.add', { name: 'nightly', cron: '@daily', job: { command: 'true' } });
  await finished((await call('schedules.run', { name: 'nightly' })).id);
  await call('backups.create', {});
  setHung('/mnt/nas', true);
  onTestFinished(() => setHung('/mnt/nas', false));
  const names = (text: string) => [...new Set(text.match(/\blull_\w+\b(?!\.slice)/g))].sort();
  expect(names(read('docs/headless.md'))).toEqual(names(await call('metrics', {})));
});
