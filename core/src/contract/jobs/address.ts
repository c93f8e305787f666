import { z } from 'zod';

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
