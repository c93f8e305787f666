import { setTimeout as sleep } from 'node:timers/promises';
import { Option } from 'commander';
import {
  describeLogEntry,
  dropOwnZones,
  formatTime,
  logLevel,
  LullError,
  plural,
  type LogEntry,
  type LogLevel,
} from '../../contract/index.ts';
import { readStamp } from '../../platform/file-stamp.ts';
import { since } from '../input/arguments.ts';
import type { ListOptions } from '../input/listing.ts';
import { colourise, print, printable, printNote, type Cell } from '../output/printing.ts';
import type { LullCommand } from './lull-command.ts';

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

/** Not a table, because `--follow` prints one entry at a time. */
function formatEntry(entry: LogEntry, seenStacks: Set<string>): string {
  const { time, level, stack = [] } = entry;
  const text = describeLogEntry(entry);
  const line = `${formatTime(time)}  ${colourise(LEVELS[level], level.padEnd('warning'.length))}  ${printable(text)}`;
  const frames = stack.map((frame) => `\n    ${printable(frame)}`).join('');
  // A repeating fault would otherwise fill the screen with one stack.
  const isNew = !seenStacks.has(frames);
  seenStacks.add(frames);
  return isNew ? line + frames : line;
}

function refuseOperand(operand: string): never {
  const hint = /^#?\d+$/.test(operand)
    ? `For that job's output, you probably meant: lull logs ${operand.replace('#', '')}`
    : "For a job's output: lull logs JOB";
  throw new LullError('invalid', "lull log prints the engine's own log, and takes no job.", hint);
}

export function registerLog(program: LullCommand): void {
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
    .option('--since <time>', 'only entries from this time on, or from this long ago', since)
    .allowExcessArguments()
    .limitOptions()
    .examples('lull log', 'lull log --level warning --since 12h', 'lull log --follow');

  // It reads the files itself, so it works when the engine hangs or the catalog is damaged.
  log.handle<LogFlags>(async ({ session: { home }, args: [operand], options, json, printResult }) => {
    if (operand !== undefined) refuseOperand(operand);
    const { logFile, matchesFilter, readAfter } = await import('../../features/log/reader.ts');
    const isShown = (entry: LogEntry): boolean => matchesFilter(entry, options);
    const seenStacks = new Set<string>();
    const format = (entry: LogEntry): string => formatEntry(entry, seenStacks);
    const all = readAfter(home, undefined);
    const latest = dropOwnZones(all.filter(isShown));
    const older = options.all ? 0 : latest.splice(0, latest.length - options.limit).length;
    if (older > 0)
      printNote(
        `Left out ${plural(older, 'older entry', 'older entries')}. For more, use --limit N or --all.`,
      );
    if (!options.follow) {
      const nothing =
        all.length > 0 ? 'No entry matches.' : 'The log is empty. An engine writes to it while it runs.';
      return printResult(latest, () => latest.map(format).join('\n') || nothing);
    }

    const show = (entry: LogEntry): void => print(json ? JSON.stringify(entry) : format(entry));
    latest.forEach(show);
    for (let last = all.at(-1), readAt: string | undefined; ; await sleep(POLL_MS)) {
      const stamp = readStamp(logFile(home));
      if (stamp === readAt) continue;
      readAt = stamp;
      const added = readAfter(home, last);
      dropOwnZones(added.filter(isShown)).forEach(show);
      last = added.at(-1) ?? last;
    }
  });
}
