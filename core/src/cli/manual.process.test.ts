import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Ajv } from 'ajv';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { startHosted } from '../../test/hosted.ts';
import { LAUNCHER } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { jsonSchemaOf } from '../features/config/json-schemas.ts';
import { parseEnvFile } from '../readers/env-file.ts';
import { buildProgram } from './main.ts';

// A block whose fence names a file is saved as that, and one of plain `sh` that calls lull is run.
// `sh elsewhere` marks what needs another machine or changes this one; its commands and flags are only looked up.

const ROOT = join(import.meta.dirname, '../../..');
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');

function blocksOf(page: string) {
  return [...read(page).matchAll(/^```(\w+) ?(.*)\n([^]*?)^```/gm)].map(
    ([, language, label = '', text = '']) => ({ language, label, text }),
  );
}

const isRun = ({ language, label, text }: ReturnType<typeof blocksOf>[number]) =>
  language === 'sh' && !label && /^lull /m.test(text);

test.each(PAGES.filter((page) => blocksOf(page).some(isRun)))(
  'the examples of %s run as they are',
  async (page) => {
    const sandbox = createSandbox();
    sandbox.write('bin/lull', `#!/bin/sh\nexec '${process.execPath}' -- '${LAUNCHER}' "$@"\n`, 0o755);
    for (const name of ['Photos/a.jpg', 'README.md']) sandbox.write(name);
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

test('every command and flag that the manual names exists', () => {
  const program = buildProgram([], { command: [], consoleFolder: '', app: null });
  const mentions = PAGES.flatMap((page) =>
    [...read(page).matchAll(/(?:^|[`|] ?)lull ([a-z][^`\n#|>]*)/gm)].map(([, words = '']) => words),
  );
  const wrong = mentions.filter((mention) => {
    const words = mention.replace(/ -- .*|'[^']*'?/g, '').split(' ');
    let command: Command = program;
    for (const word of words) command = command.commands.find((child) => child.name() === word) ?? command;
    const known = [...command.options, ...program.options].map(({ long }) => long);
    const isGroup =
      command.commands.length > 0 && command.options.length === 0 && /^[a-z]/.test(words[1] ?? '');
    return (
      command === program ||
      isGroup ||
      words.some((word) => /^--(?!help)\w/.test(word) && !known.includes(word))
    );
  });
  expect(mentions.length).toBeGreaterThan(50);
  expect(wrong).toEqual([]);
});

test('every link of the manual leads to a file, and to a heading if it names one', () => {
  const anchors = (text: string) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title = '']) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/(?:\]\(|src(?:set)?=")(?!https?:)([^)"#]*)#?([^)"]*)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(join(ROOT, target)) || (anchor && !anchors(read(target)).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the manual lists exactly the metrics that there are', async () => {
  const { call, finished } = await startHosted();
  await call('schedules.add', { name: 'nightly', cron: '@daily', job: { command: 'true' } });
  await finished((await call('schedules.run', { name: 'nightly' })).id);
  await call('backups.create', {});
  const names = (text: string) => [...new Set(text.match(/\blull_\w+/g))].sort();
  expect(names(read('docs/headless.md'))).toEqual(names(await call('metrics', {})));
});
