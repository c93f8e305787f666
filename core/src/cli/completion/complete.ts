import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { lockFile, resolveHome } from '../../client/home.ts';
import { expandHome } from '../../readers/paths.ts';
import { tableOptionsOf } from '../input/usage-hints.ts';
import { Session } from '../session/session.ts';
import { namesFor, type Candidate, type Names } from './names.ts';
import { findPosition, optionsOf, type Position } from './position.ts';
import type { TypedLine } from './typed-line.ts';

/** The shell itself completes `files` and `programs`. */
export type Completion = Candidate[] | 'files' | 'programs';

const pathOf = (command: Command): string[] =>
  command.parent ? [...pathOf(command.parent), command.name()] : [];

async function readNames(names: Names, given: string | undefined, typed: string): Promise<Candidate[]> {
  const home = resolveHome(given && expandHome(given));
  // A call would create the data folder.
  if (!existsSync(lockFile(home))) return [];
  const session = new Session(home);
  try {
    return await names(session.call, typed);
  } finally {
    session.close();
  }
}

async function completeValue(
  { command, option, operand, home }: Position,
  typed: string,
): Promise<Completion> {
  const choices = (option ?? operand)?.argChoices;
  if (choices) return choices.map((choice) => [choice, '']);
  if (option?.long === '--unset')
    return tableOptionsOf(command).map(({ flag, label }) => [flag.replace(/^--| .*/g, ''), label]);
  const names = namesFor([...pathOf(command), option?.long ?? `<${operand?.name()}>`].join(' '));
  if (names) return readNames(names, home, typed);
  const value = option ? option.flags.replace(/^[^<]*/, '') : (operand?.name() ?? '');
  return /file|folder|path|program/.test(value) ? 'files' : [];
}

async function completeWord(position: Position, typed: string): Promise<Completion> {
  const { command, option, afterDashes } = position;
  if (afterDashes !== null) return afterDashes === 0 && !typed.includes('/') ? 'programs' : 'files';
  if (option) return completeValue(position, typed);
  if (typed.startsWith('-'))
    return optionsOf(command)
      .flatMap(({ long, description, hidden }): Candidate[] => (long && !hidden ? [[long, description]] : []))
      .concat([['--help', 'show its options and examples']]);
  if (command.commands.length === 0) return completeValue(position, typed);
  return command.commands.map((child) => [child.name(), child.summary() || child.description()]);
}

/** Each candidate is a whole word that starts with the one at the cursor. */
export async function complete(program: Command, { before, current }: TypedLine): Promise<Completion> {
  const position = findPosition(program, before, current);
  const { prefix } = position;
  const typed = current.slice(prefix.length);
  const found = await completeWord(position, typed);
  if (typeof found === 'string') return found;
  return found
    .filter(([value]) => value.startsWith(typed) && !/\p{Cc}/u.test(value))
    .map(([value, description]) => [prefix + value, description]);
}
