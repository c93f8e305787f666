import type { LineMessage } from '../../../contract/index.ts';
import { SHELL_WORDS } from '../../warnings/missing-parts.ts';
import { parseTiming } from '../timings/kinds.ts';
import type { Crontab, CrontabEntry } from './parse.ts';

/** What the warnings need to know about the importing user's machine. */
export interface Importer {
  user: string;
  isProgram: (name: string) => boolean;
}

const DROPPED_OPTIONS: Record<string, string> = {
  '-': 'The leading -, which keeps a line out of the system log, is dropped. Lull records every run.',
  '-q': 'The option -q, which keeps a line out of the system log, is dropped. Lull records every run.',
  '-n': 'The option -n, which asks for mail only after a failure, is dropped. Lull sends notices only then.',
  '-s': 'The option -s, which lets one run go at a time, is dropped. Set the overlap of the schedule to skip.',
};

/** A line that starts with a test, perhaps negated or after a `cd`, and has no `||` to fall back on. */
const GUARD =
  /^(?:cd\s[^&;]*(?:&&|;)\s*)?(?:!\s*)?(?:\[\[?|(?:\S*\/)?(?:test|mountpoint|findmnt|pgrep|pidof|ping|grep|which|on_ac_power)|command -v)\s[^;]*?&&(?!.*(?:\|\||;\s*(?:true|exit 0|:)\s*$))/s;

/** What cron does with a variable, and Lull does not. */
const CRON_SETTINGS = new Map([
  [
    'CRON_TZ',
    "Lull runs the lines below in this zone, as cronie does. The cron of Debian and Ubuntu ignores CRON_TZ, so there they ran by the machine's zone.",
  ],
  ['RANDOM_DELAY', 'RANDOM_DELAY delays nothing in Lull. Set the jitter of a schedule instead.'],
  ['START_HOURS_RANGE', 'START_HOURS_RANGE is a setting of anacron, and limits nothing in Lull.'],
  ['MLS_LEVEL', 'MLS_LEVEL sets no SELinux level in Lull. Jobs run at the level of Lull itself.'],
  [
    'XDG_SESSION_CLASS',
    'Lull opens no session for a job, so XDG_SESSION_CLASS is only passed to the commands.',
  ],
  ['LOGNAME', 'Cron does not let a crontab set LOGNAME, but Lull passes it to the commands.'],
]);

function looksLikeUser({ command }: CrontabEntry, { user, isProgram }: Importer): string | null {
  const [, first, second] = /^([a-z_][\w-]*)\s+(\S+)/.exec(command) ?? [];
  const runs = (word: string): boolean => SHELL_WORDS.test(word) || isProgram(word);
  if (!first || !second || runs(first)) return null;
  return first === 'root' || first === user || /^[/[]/.test(second) || runs(second) ? first : null;
}

function entryWarnings(entry: CrontabEntry, importer: Importer): (string | false)[] {
  const { command, stdin, user, env, options } = entry;
  const suspectedUser = user === null ? looksLikeUser(entry, importer) : null;
  const plainShell = /(^|\/)(sh|dash)$/.test(env.SHELL ?? '/bin/sh');
  return [
    ...parseTiming(entry.expression).warnings,
    ...options.map((option) => DROPPED_OPTIONS[option] ?? false),
    GUARD.test(command) &&
      'When the test before && is false, cron says nothing, but Lull counts a failure. Write: if TEST; then COMMAND; fi. To wait for a drive or a network, give the schedule a need.',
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
    value !== '' && (CRON_SETTINGS.get(name) ?? false),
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
