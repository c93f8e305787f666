import { ADDRESS_VARIABLE, LullError, tryOr, type RequestPayload } from '../../contract/index.ts';
import type { OutgoingRequest } from './redirect.ts';

export interface Body {
  text: string | undefined;
  type?: string;
}

export const FORM = /^[\w.%[\]-]+=[^\s&]*(&[\w.%[\]-]+=[^\s&]*)*$/;

function requireVariable(user: string, name: string, variables: Map<string, string>): string {
  const value = variables.get(name);
  if (value !== undefined) return value;
  const message = `${user} names the variable ${name}, which is not set.`;
  throw new LullError('invalid', message, "Add it to the job's env file.");
}

/** `${NAME}` must be set. An unset bare `$NAME` is left as it is, since keys and hashes contain dollars too. */
function fillHeader(name: string, value: string, variables: Map<string, string>): [string, string] {
  const filled = value.replace(/\$(?:\{(\w+)\}|(\w+))/g, (whole, braced: string | undefined, bare: string) =>
    braced === undefined
      ? (variables.get(bare) ?? whole)
      : requireVariable(`The header ${name}`, braced, variables),
  );
  if (!/[^\P{Cc}\t]/u.test(filled)) return [name, filled];
  throw new LullError(
    'invalid',
    `The header ${name} would hold a line break or control character.`,
    'Remove it.',
  );
}

/** The form that a value takes inside an address. */
export const encodeForAddress = (value: string): string => encodeURIComponent(value.toWellFormed());

/** A value for the place of `replaced` in an address. As its host, it may have a port. */
export function encodeAt(address: string, at: number, replaced: string, value: string): string {
  const isHost =
    /^\w+:\/\/([^/?#]*@)?$/.test(address.slice(0, at)) &&
    !/^[^/?#]*@/.test(address.slice(at + replaced.length));
  return isHost && /^[\w.:[\]-]+$/.test(value) ? value : encodeForAddress(value);
}

/** A value is encoded, so that it stays one part of the address, unless it starts the address. */
function fillAddress(address: string, variables: Map<string, string>): URL {
  const filled = address.replace(ADDRESS_VARIABLE, (whole, name: string, at: number) => {
    const value = requireVariable('The address', name, variables);
    return at === 0 ? value : encodeAt(address, at, whole, value);
  });
  const url = URL.parse(filled);
  // With an empty host, the parser would take the first part of the path for it.
  if (url && /^https?:$/.test(url.protocol) && (filled === address || !/^\w+:\/\/\//.test(filled)))
    return url;
  const message =
    'With its variables filled in, the address is not one that starts with http:// or https://.';
  throw new LullError('invalid', message, 'Check their values.');
}

function guessType(body = ''): string | undefined {
  if (/^\s*[[{]/.test(body) && tryOr(() => Boolean(JSON.parse(body)), false)) return 'application/json';
  return FORM.test(body) ? 'application/x-www-form-urlencoded' : undefined;
}

/** Throws a `LullError` if the variables do not make a request that can be sent. */
export function buildRequest(
  payload: RequestPayload,
  body: Body,
  variables: Map<string, string>,
): OutgoingRequest {
  const headers = (payload.headers ?? []).map(([name, value]) => fillHeader(name, value, variables));
  const type = body.type ?? guessType(body.text);
  if (type && !headers.some(([name]) => /^content-type$/i.test(name))) headers.push(['Content-Type', type]);
  return { url: fillAddress(payload.url, variables), method: payload.method, headers, body: body.text };
}
