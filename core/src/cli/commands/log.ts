import { setTimeout as sleep } from 'node:timers/promises';
import { Option, type Command } from 'commander';
import {
  describeRepeats,
  formatTime,
  logLevel,
  LullError,
  parseDuration,
  toIso,
  type LogEntry,
  type LogLevel,
} from '../../contract/index.ts';
import { defineAction } from '../session/action.ts';
import { pastTime, withExamples } from '../input/arguments.ts';
import { limitList, withListOptions, type ListOptions } from '../input/listing.ts';
import { colourise, printable, print, type Cell } from '../output/printing.ts';

const POLL_MS = 500;

interface LogFlags extends ListOptions {
  follow?: boolean;
  level: LogLevel;
  since?: string;
}

const LEVELS: Record<LogLevel, Cell> = {
  info: { text: 'info', colour: 'dim' },
  warning: { text: 'warning', colour: 'yellow' },
  error: { text: 'error', colour: 'red' },
};

function parseSince(text: string): string {
  try {
    return toIso(Date.now() - parseDuration(text));
  } catch {
    return pastTime(text);
  }
}

/** Not a table, because `--follow` prints one entry at a time. */
function formatEntry({ time, level, message, repeats, stack = [] }: LogEntry): string {
  const text = repeats ? `${message} (${describeRepeats(repeats)})` : message;
  const line = `${formatTime(time)}  ${colourise(LEVELS[level], level.padEnd('warning'.length))}  ${printable(text)}`;
  return [line, ...stack.map((frame) => `    ${printable(frame)}`)].join('\n');
}

function refuseOperand(operand: string): never {
  const hint = /^#?\d+$/.test(operand)
    ? `For that job's output, you probably meant: lull logs ${operand.replace('#', '')}`
    : "For a job's output: lull logs JOB";
  throw new LullError('invalid', "lull log prints the engine's own log, and takes no job.", hint);
}

export function registerLog(program: Command): void {
  const log = program
    .command('log')
    .summary("print the engine's own log")
    .description(
      "Print the latest entries of the engine's own log, oldest first. For a job's output, use lull logs.",
    )
    .option('-f, --follow', 'keep printing new entries; with --json, one entry on each line')
    .addOption(
      new Option('--level <level>', 'the least serious level to show')
        .choices(logLevel.options)
        .default('info'),
    )
    .option('--since <time>', 'only entries from this time on, or from this long ago', parseSince)
    .allowExcessArguments();
  withListOptions(log);
  withExamples(log, 'lull log', 'lull log --level warning --since 12h', 'lull log --follow');

  // It reads the files itself, so it works when the engine hangs or the catalog is damaged.
  defineAction<LogFlags>(log, async ({ session: { home }, args: [operand], options, json, printResult }) => {
    if (operand !== undefined) refuseOperand(operand);
    const { matchesFilter, readAfter } = await import('../../features/log/reader.ts');
    const isShown = (entry: LogEntry): boolean => matchesFilter(entry, options);
    const all = readAfter(home, undefined);
    const latest = limitList(options, all.filter(isShown).reverse()).reverse();
    if (!options.follow) {
      const nothing =
        all.length > 0 ? 'No entry matches.' : 'The log is empty. An engine writes to it while it runs.';
      return printResult(latest, () => latest.map(formatEntry).join('\n') || nothing);
    }

    const show = (entry: LogEntry): void => print(json ? JSON.stringify(entry) : formatEntry(entry));
    latest.forEach(show);
    for (let last = all.at(-1); ; await sleep(POLL_MS)) {
      const added = readAfter(home, last);
      added.filter(isShown).forEach(show);
      last = added.at(-1) ?? last;
    }
  });
}
