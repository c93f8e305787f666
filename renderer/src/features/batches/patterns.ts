/** Splits at line ends and commas, except a comma that is escaped or within brackets, as in `*.{jpg,png}`. */
export function splitPatterns(text: string): string[] {
  const patterns = text.match(/(?:\\.|\{[^}\n]*\}|\[[^\]\n]*\]|\([^)\n]*\)|[^,\n])+/g) ?? [];
  return patterns.map((pattern) => pattern.trim()).filter(Boolean);
}

export function joinPatterns(patterns: string[] = []): string {
  return patterns
    .map((pattern) =>
      splitPatterns(pattern)[0] !== pattern
        ? pattern.replaceAll(/(\\.|\{[^}]*\})|,/g, (_, kept?: string) => kept ?? '\\,')
        : pattern,
    )
    .join(', ');
}
