import { LullError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { formatBytes, formatCount } from '../format/numbers.ts';

export function tooLong(
  what: string,
  length: number,
  most: number,
  hint = 'Put the data in a file, and pass its path.',
): LullError {
  const message = `${what} is ${formatCount(length)} characters long, and the limit is ${formatCount(most)}.`;
  return new LullError('invalid', message, hint);
}

/** The arguments of a schema's `max`. */
export function atMost(most: number, unit?: string): [most: number, message: string] {
  return [most, `must ${unit ? 'have' : 'be'} at most ${formatCount(most)}${unit ? ` ${unit}` : ''}`];
}

/** How deep JSON text nests, and how many keys and values it has, measured without parsing it. */
export function measureJson(json: string): { nesting: number; values: number } {
  let [nesting, values, depth, expectsValue] = [0, 0, 0, true];
  for (let at = 0; at < json.length; at += 1) {
    const sign = json.charAt(at);
    if (sign === ',' || sign === ':') expectsValue = true;
    else if (sign === ']' || sign === '}') depth -= 1;
    else if (sign > ' ') {
      if (expectsValue) values += 1;
      expectsValue = sign === '[' || sign === '{';
      if (expectsValue) nesting = Math.max(nesting, ++depth);
      if (sign !== '"') continue;
      for (at += 1; at < json.length && json[at] !== '"'; at += 1) if (json[at] === '\\') at += 1;
    }
  }
  return { nesting, values };
}

export function requestTooLarge(): LullError {
  const message = `The request is larger than ${formatBytes(LIMITS.requestBytes)}.`;
  return new LullError('invalid', message, 'Send it in parts, or put the data in a file and pass its path.');
}

/** The error for a request whose JSON is too large or too deep to parse, or else null. */
export function findExcess(json: string): LullError | null {
  if (json.length > LIMITS.requestBytes) return requestTooLarge();
  const { nesting, values } = measureJson(json);
  if (nesting > LIMITS.nesting)
    return new LullError('invalid', `The request is nested more than ${LIMITS.nesting} deep.`, 'Flatten it.');
  if (values <= LIMITS.values) return null;
  const message = `The request has more than ${formatCount(LIMITS.values)} keys and values.`;
  return new LullError('invalid', message, 'Send it in parts.');
}
