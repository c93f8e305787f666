import {
  describeError,
  formatBytes,
  formatCount,
  LIMITS,
  LullError,
  type LineMessage,
} from '../../../contract/index.ts';
import { Zone } from '../calendar/zone.ts';
import { parseTiming } from '../timings/kinds.ts';

export interface CrontabEntry {
  line: number;
  expression: string;
  /** From the user column of a system table. */
  user: string | null;
  /** The options that some crons take before a line or a command, such as `-n`. They are not part of `command`. */
  options: string[];
  command: string;
  stdin: string | null;
  tz: string | null;
  env: Record<string, string>;
}

export interface Crontab {
  entries: CrontabEntry[];
  assignments: { line: number; name: string; value: string }[];
  problems: LineMessage[];
}

const ASSIGNMENT = /^([A-Za-z_][\w.-]*)\s*=(.*)$/s;
const TIMING = /^(@\S+|(?:\S+\s+){4}\S+)(?:\s+(.*))?$/s;
/** A period, a delay in minutes, a name and a command. */
const ANACRON_JOB = /^(\d+|@\w+)\s+\d+\s+(?!L\b)[A-Za-z][\w.-]*\s+\S/;

/** A bare `%` ends the command. In the standard input that follows, it stands for a newline. */
function splitInput(text: string): { command: string; stdin: string | null } {
  // A command cannot contain a NUL, so it is safe to use as a separator.
  const [command = '', ...lines] = text
    .replace(/\\.|%/gs, (sign) => (sign === '%' ? '\0' : sign === '\\%' ? '%' : sign))
    .split('\0');
  const stdin = lines.join('\n');
  return { command, stdin: stdin === '' ? null : stdin.endsWith('\n') ? stdin : `${stdin}\n` };
}

function refuse(message: string, hint: string): never {
  throw new LullError('invalid', message, hint);
}

function readJob(whole: string, system: boolean): Omit<CrontabEntry, 'line' | 'tz' | 'env'> {
  const text = whole.replace(/^-(?=[\d*@])/, '');
  if (ANACRON_JOB.test(text))
    refuse(
      'This is a line of an anacrontab, which has a period, a delay and a name where cron has a time.',
      'Add it as a schedule such as @daily, which catches up as anacron does.',
    );
  if (/^export\s/.test(text)) refuse('A crontab has no "export".', 'Write NAME=value by itself.');
  if (text.startsWith('//')) refuse('This is not a job or a variable.', 'A comment starts with #.');
  const [, timing, afterTiming = ''] = TIMING.exec(text) ?? [];
  if (!timing)
    refuse('This is not a job or a variable.', 'A job is five time fields and a command, on one line.');
  const { expression } = parseTiming(timing);

  const [, user = '', afterUser = ''] = /^(\S*)\s*(.*)$/s.exec(afterTiming) ?? [];
  const [, flags = '', rest = ''] = /^((?:-[nqs]+\s+)*)(.*)$/s.exec(system ? afterUser : afterTiming) ?? [];
  const options = [
    ...(text === whole ? [] : ['-']),
    ...new Set(flags.match(/[nqs]/g)?.map((letter) => `-${letter}`)),
  ];
  const { command, stdin } = splitInput(rest);
  if (/^[*?](\/\d+)?$/.test(user))
    refuse('There are six time fields, and a crontab has five.', 'Remove one.');
  if (system && user && !/^[\w.][\w.@$-]*(:[\w.-]+)?$/.test(user)) {
    refuse(
      `"${user}" is not a user name, which a system crontab has in that column.`,
      'If this crontab has no user column, import it as an ordinary one.',
    );
  }
  if (command.trim() === '') refuse('There is no command after the time.', 'Add one, or remove the line.');
  return { expression, user: system ? user : null, options, command, stdin };
}

/** Reads a crontab as cron does. An invalid line is reported, and the other lines are still read. */
export function parseCrontab(text: string, system: boolean): Crontab {
  const table: Crontab = { entries: [], assignments: [], problems: [] };
  const env = new Map<string, string>();
  const lines = text.replace(/(\r\n?|\n)$/, '').split(/\r\n?|\n/);
  if (lines.length > LIMITS.crontabLines)
    refuse(`The crontab has more than ${formatCount(LIMITS.crontabLines)} lines.`, 'Import it in parts.');
  const copied = { values: 0, length: 0 };
  for (const [index, whole] of lines.entries()) {
    const line = index + 1;
    const content = whole.trimStart();
    if (content === '' || content.startsWith('#')) continue;
    try {
      if (content.includes('\0')) refuse('This line is not text.', 'Save the file as UTF-8.');
      const [, name, quoted = ''] = ASSIGNMENT.exec(content) ?? [];
      if (name) {
        const value = quoted.trim().replace(/^(['"])(.*)\1$/s, '$2');
        env.set(name, value);
        table.assignments.push({ line, name, value });
        if (name === 'CRON_TZ' && value) Zone.named(value);
        continue;
      }
      const job = readJob(content, system);
      const tz = env.get('CRON_TZ') || null;
      if (tz) Zone.named(tz);
      for (const pair of env) copied.length += pair[0].length + pair[1].length;
      copied.values += env.size;
      table.entries.push({ line, ...job, tz, env: Object.fromEntries(env) });
    } catch (error) {
      table.problems.push({ line, message: describeError(error) });
    }
    if (copied.values > LIMITS.values || copied.length > LIMITS.expandedLength) {
      refuse(
        `Each job gets the variables above it, and by line ${line} that makes more than ${formatCount(LIMITS.values)} values or ${formatBytes(LIMITS.expandedLength)}.`,
        'Import the crontab in parts.',
      );
    }
  }
  return table;
}
