import type { Rig } from '../support/rig.ts';
import type { Observations } from '../support/transcript.ts';

/** The entries of a help page's sections, each on one line. */
const entriesOf = (help: string): string[] =>
  help
    .replace(/\nExamples:.*/s, '')
    .replaceAll(/\n {3,}/g, '  ')
    .split('\n')
    .filter((line) => line.startsWith('  '))
    .map((line) => line.trim());

function describeFlag(entry: string): [string, object] {
  const [, short, long = '', bracket] = /^(?:(-\w), )?(--[\w-]+)(?: ([<[]))?/.exec(entry) ?? [];
  const choices = [...(/\(choices:([^)]*)\)/.exec(entry)?.[1] ?? '').matchAll(/"(.+?)"/g)].map(
    ([, one]) => one,
  );
  const stated = [...entry.matchAll(/\((?!choices:)[^)]*\)/g)].flatMap(([aside]) => aside.split(/[\s(),;]+/));
  // Other defaults, such as "here", are prose. The scenario of commands shows their effect.
  const defaults = stated.filter((value) => /^[\d/]/.test(value) || choices.includes(value));
  const asSet = (values: unknown[]) => Object.fromEntries(values.map((value) => [value, true]));
  const value = bracket === '<' ? 'required' : bracket ? 'optional' : 'none';
  return [long, { short, value, choices: asSet(choices), defaults: asSet(defaults) }];
}

/** An operand's name is prose. Its place, and whether it is optional or repeats, are not. */
function describeOperands(help: string): object {
  const usage = help.slice(0, help.indexOf('\n')).replaceAll(/\[(options|command)\]/g, '');
  const operands = [...usage.matchAll(/([<[])[^>\]]*?(\.\.\.)?[>\]]/g)];
  return Object.fromEntries(
    operands.map(([, bracket, dots], index) => [index + 1, { required: bracket === '<', repeats: !!dots }]),
  );
}

/** Every command with its operands and flags, as `--help` lists them. */
export async function help(rig: Rig): Promise<Observations> {
  const observations: Observations = {};
  for (let commands = ['']; commands.length > 0;) {
    const pages = await rig.runMany(commands.map((command) => `${command} --help`));
    commands = commands.flatMap((command, index) => {
      const page = pages[index]?.stdout ?? '';
      const entries = entriesOf(page.replace(/\nArguments:.*?\n\n/s, '\n'));
      const flags = Object.fromEntries(entries.filter((entry) => entry.startsWith('-')).map(describeFlag));
      observations[`lull${command}`] = { operands: describeOperands(page), flags };
      const names = entries.flatMap((entry) => /^[a-z][a-z|-]*/.exec(entry)?.[0].split('|') ?? []);
      const isGroup = page.slice(0, page.indexOf('\n')).includes('[command]');
      return isGroup ? names.filter((name) => name !== 'help').map((name) => `${command} ${name}`) : [];
    });
  }
  return observations;
}
