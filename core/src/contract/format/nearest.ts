import { closest, distance } from 'fastest-levenshtein';

/** `Did you mean "idle"? ` when one of the names is close to the one given, and otherwise an empty string. */
export function didYouMean(given: string, names: string[]): string {
  if (names.every((name) => given.length > 2 * name.length + 2)) return '';
  const lowered = names.map((name) => name.toLowerCase());
  const best = closest(given.toLowerCase(), lowered);
  if (distance(given.toLowerCase(), best) > Math.max(2, best.length / 3)) return '';
  return `Did you mean "${names[lowered.indexOf(best)]}"? `;
}
