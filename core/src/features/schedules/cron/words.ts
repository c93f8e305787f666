import cronstrue from 'cronstrue';
import { parseCron } from './cron.ts';

function say(fields: string[]): string {
  const expression = (fields[0] === '0' ? fields.slice(1) : fields).join(' ');
  return cronstrue
    .toString(expression, { use24HourTimeFormat: true, logicalAndDayFields: true })
    .replace(/, only (on|in) /g, ', $1 ');
}

function describe(cron: string): string {
  const { pattern, fields } = parseCron(cron);
  if (!pattern) return 'When the machine starts';
  const [second = '', minute = '', hour = '', day = '', month = '', weekday = ''] = fields;
  const time = [second, minute, hour];
  if ([day, month, weekday].every((field) => field === '*')) {
    const words = say(fields);
    return words.startsWith('At ') && !pattern.followsClock ? `Every day at ${words.slice(3)}` : words;
  }
  if (pattern.needsBothDays) return say(fields);

  // cronstrue joins two day fields with "and" where cron means "or", so each is described by itself.
  const part = (days: string[]): string =>
    say([...time, ...days]).slice(say([...time, '*', '*', '*']).length + 2);
  const months = month === '*' ? '' : `, ${part(['*', month, '*'])}`;
  return `${say([...time, day, '*', '*'])} or ${part(['*', '*', weekday])}${months}`;
}

const cache = new Map<string, string>();

/** The timing in words, or the expression itself if it cannot be read. */
export function describeCron(cron: string): string {
  try {
    const words = cache.get(cron) ?? describe(cron);
    if (cache.size >= 5000) cache.clear();
    cache.set(cron, words);
    return words;
  } catch {
    return cron;
  }
}
