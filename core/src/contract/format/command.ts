/** A command as it would be typed in a shell. */
export function formatCommand(command: string | string[]): string {
  if (typeof command === 'string') return command;
  return command
    .map((word) => (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

/** The method and URL, with any user name and password removed. */
export function formatRequest({ method, url }: { method: string; url: string }): string {
  return `${method} ${url.replace(/^(\w+:\/\/)[^/]*@/, '$1')}`;
}
