/** Lower is better, and null is no match. Each typed word must be somewhere in the title or the other words. */
export function rank(typed: string, title: string, otherWords = ''): number | null {
  const wanted = typed.trim().toLowerCase();
  const name = title.toLowerCase();
  if (name === wanted) return 0;
  if (name.startsWith(wanted)) return 1;
  const containsAll = (text: string): boolean => wanted.split(/\s+/).every((word) => text.includes(word));
  if (containsAll(name)) return 2;
  return containsAll(`${name} ${otherWords.toLowerCase()}`) ? 3 : null;
}
