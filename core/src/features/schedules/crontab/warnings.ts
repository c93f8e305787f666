import type { LineMessage } from '../../../contract/index.ts';
import { parseTiming } from '../timings/kinds.ts';
import type { Crontab, CrontabEntry } from './parse.ts';

/** What the warnings need to know about the importing user's machine. */
export interface Importer {
  user: string;
  isProgram: (name: string) => boolean;
}

export const SHELL_WORDS =
  /^(cd|source|exec|eval|export|command|set|if|for|while|until|case|test|time|umask|ulimit|echo|trap|exit|read|wait|unset|shift)$/;

function looksLikeUser({ command }: CrontabEntry, { user, isProgram }: Importer): string | null {
  const [, first, second] = /^([a-z_][\w-]*)\s+(\S+)/.exec(command) ?? [];
  const runs = (word: string): boolean => SHELL_WORDS.test(word) || isProgram(word);
  if (!first || !second || runs(first)) return null;
  return first === 'root' || first === user || /^[/[]/.test(second) || runs(second) ? first : null;
}

function entryWarnings(entry: CrontabEntry, importer: Importer): (string | false)[] {
  const { command, stdin, user, env } = entry;
  const suspectedUser = user === null ? looksLikeUser(entry, importer) : null;
  const plainShell = /(^|\/)(sh|dash)$/.test(env.SHELL ?? '/bin/sh');
  return [
    ...parseTiming(entry.expression).warnings,
    suspectedUser !== null &&
      `"${suspectedUser}" looks like a user, not a program. If this crontab has a user column, import it as a system crontab.`,
    user !== null && user !== importer.user && `Cron runs this as ${user}. Lull runs it as ${importer.user}.`,
    /^[\d,-]+\s/.test(command) &&
      'The command starts with a number. If that is a sixth time field, remove it.',
    stdin !== null &&
      'An unescaped % ends the command, and the rest is its standard input. For a plain %, write \\%.',
    command.endsWith('\\') && 'A backslash does not continue a crontab line. Put the command on one line.',
    /(?<!&)&\s*$/.test(command) &&
      'With & at the end, the run ends immediately and its real result is not recorded.',
    plainShell &&
      /&\d?>/.test(command) &&
      'In /bin/sh, an & before a > sends the command to the background. Write >file 2>&1.',
    plainShell &&
      /(^|[;&|]\s*)source\s/.test(command) &&
      '/bin/sh may not support "source". Write "." or set SHELL=/bin/bash.',
  ];
}

function assignmentWarnings({ name, value }: Crontab['assignments'][number]): (string | false)[] {
  return [
    name === 'MAILTO' && value !== '' && 'Lull sends no mail. Output and failures are in the console.',
    name === 'TZ' && "TZ is passed to the commands, but does not set the schedule's zone. CRON_TZ does.",
    /\$[{\w]|^~/.test(value) &&
      `As in cron, the value of ${name} is not expanded, so it is used just as it is written.`,
    /\s#/.test(value) && `As in cron, the # and what follows are part of the value of ${name}.`,
  ];
}

/** Warns about lines that can be imported, but may not do what their author meant. */
export function warnAbout({ entries, assignments }: Crontab, importer: Importer): LineMessage[] {
  const remarks = (line: number, messages: (string | false)[]): LineMessage[] =>
    messages.filter((message) => message !== false).map((message) => ({ line, message }));
  return [
    ...entries.flatMap((entry) => remarks(entry.line, entryWarnings(entry, importer))),
    ...assignments.flatMap((assignment) => remarks(assignment.line, assignmentWarnings(assignment))),
  ];
}
