import cronstrue from 'cronstrue';
import type { Cron } from './parse.ts';

function toWords(fields: string[]): string {
  const expression = (fields[0] === '0' ? fields.slice(1) : fields).join(' ');
  return cronstrue
    .toString(expression, { use24HourTimeFormat: true, logicalAndDayFields: true })
    .replace(/, only (on|in) /g, ', $1 ');
}

export function describeCron({ pattern, fields }: Cron): string {
  const [second = '', minute = '', hour = '', day = '', month = '', weekday = ''] = fields;
  const time = [second, minute, hour];
  if ([day, month, weekday].every((field) => field === '*')) {
    const words = toWords(fields);
    return words.startsWith('At ') && !pattern.followsClock ? `Every day at ${words.slice(3)}` : words;
  }
  if (pattern.needsBothDays) return toWords(fields);

  // cronstrue joins two day fields with "and" where cron means "or", so each is described by itself.
  const part = (days: string[]): string =>
    toWords([...time, ...days]).slice(toWords([...time, '*', '*', '*']).length + 2);
  const months = month === '*' ? '' : `, ${part(['*', month, '*'])}`;
  return `${toWords([...time, day, '*', '*'])} or ${part(['*', '*', weekday])}${months}`;
}
