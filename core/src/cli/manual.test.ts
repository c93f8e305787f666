import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { ROOT, PAGES, read } from '../../test/manual-pages.ts';
import { buildProgram } from './main.ts';

test('every command and flag that the manual names exists', () => {
  const program = buildProgram([], { command: [], consoleFolder: '', app: null });
  const mentions = PAGES.flatMap((page) =>
    [...read(page).matchAll(/(?:^|[`|] ?)lull ([a-z][^`\n#|>]*)/gm)].map(([, words = '']) => words),
  );
  const wrong = mentions.filter((mention) => {
    const words = mention.replace(/ -- .*|'[^']*'?| \$\(.*/g, '').split(' ');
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
