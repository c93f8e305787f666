/**
 * Quotes one word of an `Exec` line. A reader undoes the string escapes and then the quoting, so both are
 * applied.
 */
function quote(word: string): string {
  const quoted = /^[\w./=-]+$/.test(word) ? word : `"${word.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted
    .replaceAll('%', '%%')
    .replaceAll('\\', '\\\\')
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r')
    .replaceAll('\t', '\\t');
}

/** An XDG autostart entry that runs a program with its arguments. */
export function autostartEntry(command: string[]): string {
  return [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Lull',
    'Comment=Runs your schedules and queues in the background',
    'Icon=lull',
    `Exec=${command.map(quote).join(' ')}`,
    'Terminal=false',
    '',
  ].join('\n');
}

/**
 * Whether an entry is enabled and has all these words. The desktop's settings disable an entry by adding a
 * key.
 */
export function entryStarts(entry: string, words: string[]): boolean {
  if (/^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)\s*$/m.test(entry)) return false;
  const line = ` ${/^Exec *= *(.*)$/m.exec(entry)?.[1] ?? ''} `;
  return words.every((word) => line.includes(` ${quote(word)} `));
}
