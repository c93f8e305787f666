import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { buildProgram } from './main.ts';

const PAGE = `${import.meta.dirname}/../../../docs/cli.md`;
const START = '<!-- What follows is written by: npx vitest run reference --update -->';
const SHARED = [
  'Job options:',
  'A request in place of a command:',
  'In place of a command:',
  'Schedule options:',
];

const prose = (text: string) => text.replace(/[|*<$]/g, '\\$&');
const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, '')}.`;

function optionTable(options: readonly Command['options'][number][]): string {
  const rows = options.map(({ flags, description, argChoices }) => {
    const choices = argChoices ? `: ${argChoices.map((choice) => `\`${choice}\``).join(', ')}` : '';
    return `| \`${flags.replaceAll('|', '\\|')}\` | ${prose(description)}${choices} |`;
  });
  return rows.length > 0 ? ['| Option | |', '| - | - |', ...rows].join('\n') : '';
}

function reference(program: Command): string {
  const shared = new Map<string, Map<string, Command['options'][number]>>();
  const describe = (command: Command, path: string): string[] => {
    const name = `${path} ${command.name()}`;
    const below = command.commands.flatMap((child) => describe(child, name));
    if (below.length > 0 && command.options.length === 0) return below;
    const groups = new Set<string>();
    const own = command.options.filter((option) => {
      const group = option.helpGroupHeading ?? '';
      if (!SHARED.includes(group))
        return !option.hidden && option.long !== '--limit' && option.long !== '--all';
      groups.add(group.slice(0, -1));
      shared.set(group, (shared.get(group) ?? new Map()).set(option.flags, option));
      return false;
    });
    const operands = command.registeredArguments.map((each) => {
      const word = `${each.name().toUpperCase()}${each.variadic ? '...' : ''}`;
      return each.name() === 'command' ? '-- COMMAND' : each.required ? word : `[${word}]`;
    });
    const links = [...groups].map((group) => `[${group}](#${group.toLowerCase().replaceAll(' ', '-')})`);
    const more = links.length > 0 ? ` It also takes: ${links.join(', ')}.` : '';
    return [
      `### \`${[name, ...operands].join(' ')}\``,
      prose(sentence(command.description())) + more,
      optionTable(own),
      ...below,
    ];
  };
  const sections = [...Map.groupBy(program.commands, (command) => command.helpGroup())].flatMap(
    ([group, commands]) => [
      `## ${group.slice(0, -1)}`,
      ...commands.flatMap((command) => describe(command, 'lull')),
    ],
  );
  const options = [...shared].flatMap(([group, byFlags]) => [
    `### ${group.slice(0, -1)}`,
    optionTable([...byFlags.values()]),
  ]);
  return [...sections, '## Shared options', ...options].filter(Boolean).join('\n\n');
}

test('the reference has every command and option as it is', async () => {
  const [opening] = readFileSync(PAGE, 'utf8').split(START);
  const program = buildProgram([], { command: [], consoleFolder: '', app: null });
  await expect(`${opening}${START}\n\n${reference(program)}\n`).toMatchFileSnapshot(PAGE);
});
