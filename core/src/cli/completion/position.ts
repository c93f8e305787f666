import type { Argument, Command, Option } from 'commander';

/** What the word at the cursor would be to the command line's parser. */
export interface Position {
  command: Command;
  /** The option that it is the value of. */
  option?: Option | undefined;
  /** Otherwise the operand that it is, if the command takes one there. */
  operand?: Argument | undefined;
  /** What the word has before its value, such as `--queue=`. */
  prefix: string;
  /** How many words have followed `--`. Null if there is none. */
  afterDashes: number | null;
  home: string | undefined;
}

export function optionsOf(command: Command | null): Option[] {
  return command ? [...command.options, ...optionsOf(command.parent)] : [];
}

export function findPosition(program: Command, before: string[], current: string): Position {
  let command = program;
  let [operands, home]: [number, string | undefined] = [0, undefined];
  const optionOf = (word: string): Option | undefined =>
    optionsOf(command).find(({ long, short }) => [long, short].includes(word.split('=')[0]));

  for (let index = 0; index < before.length; index += 1) {
    const word = before[index] ?? '';
    if (word === '--') return { command, prefix: '', afterDashes: before.length - index - 1, home };
    const option = optionOf(word);
    if (option?.required) {
      const value = word.includes('=') ? word.slice(word.indexOf('=') + 1) : before[++index];
      if (value === undefined) return { command, option, prefix: '', afterDashes: null, home };
      if (option.long === '--home') home = value;
    } else if (!/^-./.test(word) && !(command === program && word === 'help')) {
      const child = operands === 0 ? command.commands.find((each) => each.name() === word) : undefined;
      if (child) command = child;
      else operands += 1;
    }
  }
  const [prefix = ''] = /^--[^=]+=/.exec(current) ?? [];
  const last = command.registeredArguments.at(-1);
  const operand = command.registeredArguments[operands] ?? (last?.variadic ? last : undefined);
  return { command, option: prefix ? optionOf(prefix) : undefined, operand, prefix, afterDashes: null, home };
}
