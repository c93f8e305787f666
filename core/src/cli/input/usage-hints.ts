import type { Command } from 'commander';
import {
  AFTER_OPTION_LIST,
  AFTER_REFUSALS,
  flagName,
  formatCommand,
  isRepeatable,
  JOB_OPTIONS,
  listOptions,
  QUEUE_SETTINGS,
  SCHEDULE_SETTINGS,
  tryOr,
  type ListedOption,
  type OptionTable,
} from '../../contract/index.ts';
import { HOOK_HINT } from './after-flags.ts';

const OWNERS: [OptionTable, hint: (flag: string) => string][] = [
  [JOB_OPTIONS, (flag) => `${flag} is an option of a job. Give it to lull add or lull schedule add.`],
  [
    QUEUE_SETTINGS,
    (flag) =>
      `${flag} is a setting of a queue. Set it with lull queue set NAME ${flag}, and give the job --queue NAME. For work that waits until you are away, there is --queue idle.`,
  ],
  [
    SCHEDULE_SETTINGS,
    (flag) => `${flag} is a setting of a schedule. Give it to lull schedule add or lull schedule edit.`,
  ],
];

/** The entries of the option tables that a command takes. */
export function tableOptionsOf(command: Command): ListedOption[] {
  return OWNERS.flatMap(([table]) => listOptions(table)).filter(({ flag, help }) =>
    command.options.some(({ flags, description }) => flags === flag && description.startsWith(help)),
  );
}

/** Where a flag belongs, if it was given to a command that sets up a job, a queue or a schedule. */
export function explainMisplacedFlag(command: Command, given: string): string | undefined {
  if (tableOptionsOf(command).length === 0) return undefined;
  const flag = given.replace(/=.*/s, '');
  const isAfter = AFTER_OPTION_LIST.some((option) => flagName(option) === flag);
  if (isAfter && command.options.some(({ long }) => long === '--finally')) {
    const owner = command.parent?.name() === 'schedule' ? 'schedule' : 'batch';
    return `${AFTER_REFUSALS[owner].join(' ')} ${HOOK_HINT}`;
  }
  const isNamed = (option: ListedOption): boolean =>
    flag === flagName(option) || (!!option.negatedHelp && flag === flagName(option).replace('--', '--no-'));
  return OWNERS.find(([table]) => listOptions(table).some(isNamed))?.[1](flag);
}

/** How to give the words that were left over, if they belong to the value of a flag. */
export function explainExtraWords(command: Command): string | undefined {
  const extra = command.args.slice(command.registeredArguments.length);
  const given = tableOptionsOf(command).filter(({ key }) => command.getOptionValue(key) !== undefined);
  for (const option of given.filter(({ type }) => type.shape === 'word' || type.shape === 'list')) {
    const { key, type } = option;
    const takes = (text: string): boolean => tryOr(() => type.parse(text), null) !== null;
    const whole = [command.getOptionValue(key)].flat().slice(-1).concat(extra).join(' ');
    if (takes(whole)) return `Put the value in quotes: ${formatCommand([flagName(option), whole])}`;
    if (isRepeatable(type) && extra.every(takes)) return `Repeat ${flagName(option)} for each value.`;
  }
  return given.length > 0 ? 'If a value has spaces, put it in quotes.' : undefined;
}
