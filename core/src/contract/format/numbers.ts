export function formatCount(count: number): string {
  // The first use of Intl takes 20 ms, and every process formats the limits' messages at startup.
  return Number.isSafeInteger(count)
    ? String(count).replace(/\B(?=(\d{3})+$)/g, ',')
    : count.toLocaleString('en-US');
}

/** `1 job`, `2,000 jobs`. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return plural(bytes, 'byte');
  const [size, unit] = bytes < 1e6 ? [1e3, 'kB'] : bytes < 1e9 ? [1e6, 'MB'] : [1e9, 'GB'];
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}

/** Such as `3 completed, 1 failed`. It leaves out each count of zero. */
export function listCounts(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([words, count]) => (count > 0 ? `${formatCount(count)} ${words}` : []))
    .join(', ');
}

/** The first of a list's texts, and then `and 5 more` if it has others. */
export function listFirst(texts: string[], most: number): string[] {
  const more = texts.length - most;
  return more > 0 ? [...texts.slice(0, most), `and ${formatCount(more)} more`] : texts;
}
