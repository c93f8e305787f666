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

interface RequestParts {
  method?: string | undefined;
  body?: string | undefined;
  bodyFrom?: string | undefined;
}

export function methodOf({ method, body, bodyFrom }: RequestParts): string {
  return method?.toUpperCase() ?? ((body ?? bodyFrom) === undefined ? 'GET' : 'POST');
}

export const describeRequest = (request: RequestParts & { url: string }): string =>
  formatRequest({ url: request.url, method: methodOf(request) });
