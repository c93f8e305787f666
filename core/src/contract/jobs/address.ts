import { z } from 'zod';
import { PLACEHOLDER } from '../shell/shell-line.ts';

const NOT_AN_ADDRESS = 'must be an address that starts with http:// or https://';

export const webAddress = z.url({ protocol: /^https?$/, error: NOT_AN_ADDRESS });

export const ADDRESS_VARIABLE = /\$\{(\w+)\}/g;

/** A number is valid wherever a variable can stand: as a host, a port or a part of the path. */
const withSampleValues = (address: string): string =>
  address.replace(/^\$\{\w+\}.*/s, 'http://host').replace(ADDRESS_VARIABLE, '1');

/** The address of a request, in which `${NAME}` stands for a variable. */
export const requestAddress = z
  .string({ error: NOT_AN_ADDRESS })
  .trim()
  .refine(
    (address) => [address, withSampleValues(address)].some((each) => webAddress.safeParse(each).success),
    NOT_AN_ADDRESS,
  );

/** The address of a list's requests, in which placeholders stand for the line. */
export const addressForLines = z
  .string({ error: NOT_AN_ADDRESS })
  .trim()
  .refine((address) => {
    const sample = address.replace(new RegExp(PLACEHOLDER, 'g'), (_found, _literal, _part, at: number) =>
      at === 0 ? 'http://host/' : '1',
    );
    return requestAddress.safeParse(sample).success;
  }, NOT_AN_ADDRESS);

export const variablesIn = (address: string): string[] =>
  Array.from(address.matchAll(ADDRESS_VARIABLE), ([, name = '']) => name);

/** What is stored and shown in place of a secret address: its host, and a digest that tells it from others. */
export const STAND_IN = /^(?:https?:\/\/[^\s/]+\/)?…#([\da-f]{12})$/;

/** One variable, or a host and a variable for the key. Only a Healthchecks slug may follow, and never a UUID. */
const ONLY_VARIABLES =
  /^(\$\{\w+\}|https?:\/\/[^/@?#]+(\/ping)?\/\$\{\w+\}(\/(\$\{\w+\}|[a-z\d_-]{1,31}))?)\/?(\?create=1)?$/;

/** Whether it can be shown as it is, because its secret part is in a variable or has been taken out. */
export const holdsNoSecret = (address: string): boolean =>
  STAND_IN.test(address) || ONLY_VARIABLES.test(address);

/** The address of a ping or a channel, or its stand-in. */
export const secretAddress = z
  .string()
  .trim()
  .superRefine((address, context) => {
    if (STAND_IN.test(address)) return;
    const issue = address.includes('…')
      ? 'must be the whole address, with no part of it hidden'
      : requestAddress.safeParse(address).error?.issues[0]?.message;
    if (issue) context.addIssue(issue);
  });

/** Only the host is shown. Where the host is all there is, its first label may be the secret. */
export function hideAddress(address: string): string {
  const url = URL.parse(address);
  if (!url) return '…';
  const isBare = url.pathname === '/' && url.search === '' && /^[^.]+\..+\.\D+$/.test(url.hostname);
  return `${url.protocol}//${isBare ? url.host.replace(/^[^.]+/, '…') : url.host}/…`;
}

export function describeAddress(address: string): string {
  return holdsNoSecret(address) ? address.replace(/#[\da-f]+$/, '') : hideAddress(address);
}
