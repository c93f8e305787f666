// A request for one line of a list. It is filled in as its job is added, so the job shows what it sends.
import { PLACEHOLDER, requestAddress, tryOr, type JobSpec } from '../../contract/index.ts';
import { isLiteralColumn, partsOfLine, sampleLine, type ListItem } from '../command/line-parts.ts';
import { encodeAt, encodeForAddress, FORM } from './build-request.ts';

type Request = Pick<NonNullable<JobSpec['http']>, 'url' | 'body'>;
type Parts = Record<string, string>;

function fill(
  text: string,
  parts: Parts,
  encode: (value: string, at: number, found: string) => string,
): string {
  const replace = (found: string, literal: string | undefined, name: string, at: number): string => {
    if (literal && isLiteralColumn(literal)) return literal;
    const value = parts[literal?.slice(1, -1) ?? name];
    return value === undefined ? found : (literal ?? encode(value, at, found));
  };
  return text.replace(new RegExp(PLACEHOLDER, 'g'), replace);
}

/** A value that starts the address is not encoded, but a `${NAME}` in it must never become a secret of the env file. */
function fillAddress(address: string, parts: Parts): string | null {
  let startsWell = true;
  const filled = fill(address, parts, (value, at, found) => {
    if (at > 0) return encodeAt(address, at, found, value);
    startsWell = /^\s*https?:\/\/[^\s/]/i.test(value) && !/[\t\r\n]/.test(value.trim());
    return value.trim().replace(/\$\{(\w+)\}/g, '$%7B$1%7D');
  });
  const hasHost = !/^\w+:\/\/\//.test(filled);
  return startsWell && hasHost && requestAddress.safeParse(filled).success ? filled : null;
}

const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

const isJson = (body: string): boolean =>
  /^\s*[[{]/.test(body) && tryOr(() => Boolean(JSON.parse(body)), false);

/** In JSON, `{}` outside a string is an empty object. So is a body of just that, if the address has the line. */
function fillBody({ url, body }: Request, parts: Parts): string | undefined {
  if (body === undefined) return undefined;
  if (body === '{}' && fill(url, parts, () => '') === url) return parts[''];
  if (!isJson(body)) return fill(body, parts, FORM.test(body) ? encodeForAddress : (value) => value);
  return body.replace(JSON_STRING, (text) =>
    fill(text, parts, (value) => JSON.stringify(value).slice(1, -1)),
  );
}

/** Null if the line does not make an address. */
export function fillRequest(request: Request, item: ListItem): Request | null {
  const parts = partsOfLine(item);
  const url = fillAddress(request.url, parts);
  return url === null ? null : { url, body: fillBody(request, parts) };
}

/** Whether two lines give two different requests. */
export function requestNamesTheLine(request: Request, colsep: string | undefined): boolean {
  const [a, b] = ['http://a/a/a.a', 'http://b/b/b.b'].map((sample) => {
    const parts = partsOfLine({ line: sampleLine(sample, colsep), colsep });
    return JSON.stringify([fill(request.url, parts, (value) => value), fillBody(request, parts)]);
  });
  return a !== b;
}
