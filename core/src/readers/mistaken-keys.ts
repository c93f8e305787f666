import { AFTER_REFUSALS, didYouMean } from '../contract/index.ts';

/** Keys that other programs have, each with the key that Lull has for it. Spelling would suggest a wrong one. */
const MISTAKEN = new Map<string, [meant: string, hint: string]>([
  ['every', ['cron', 'An interval goes under "cron", as in: cron: "@every 6h"']],
  ['on', ['cron', 'An event goes under "cron", as in: cron: "@on wake"']],
  ['schedule', ['cron', 'The timing goes under "cron".']],
  ['command', ['run', 'The command goes under "run".']],
  ['cmd', ['run', 'The command goes under "run".']],
  ['script', ['run', 'The command goes under "run".']],
  ['after', ['finally', 'A shell line to run after each run goes under "finally".']],
]);

/** What to write in place of a key that is not one of `keys`. */
export function suggestKey(given: string, keys: readonly string[]): string {
  const [meant = '', hint = ''] = MISTAKEN.get(given) ?? [];
  if (/^after(End)?$/.test(given) && keys.includes('finally')) {
    const owner = keys.includes('cron') ? 'schedule' : keys.includes('folder') ? 'batch' : 'step';
    return [hint, ...AFTER_REFUSALS[owner]].join(' ').trim();
  }
  if (keys.includes(meant)) return hint;
  return didYouMean(given, [...keys]) || `The keys are: ${keys.join(', ')}.`;
}
