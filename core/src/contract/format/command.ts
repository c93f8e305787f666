/** A command as one would type it in a shell. */
export function formatCommand(command: string | string[]): string {
  if (typeof command === 'string') return command;
  return command
    .map((word) => (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

/** Without any password that the address holds. */
export function formatRequest({ method, url }: { method: string; url: string }): string {
  return `${method} ${url.replace(/^(\w+:\/\/)[^/]*@/, '$1')}`;
}
