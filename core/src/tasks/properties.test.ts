import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { envFile } from '../../test/env-file-cases.ts';
import {
  awkward,
  chunkSizes,
  cutInto,
  holds,
  mistyped,
  readOrRefuse,
  textOf,
} from '../../test/properties.ts';
import { DAY, jobSpec, SECOND } from '../contract/index.ts';
import { parseEnvFile } from '../readers/env-file.ts';
import { responseOutcome } from './http/response-outcome.ts';
import { resolveNeed } from './job-plan.ts';
import { Masker } from './output/masker.ts';
import { toResult } from './output/step-result.ts';

holds(
  'a mistyped env file is read, or refused by line without showing a value',
  500,
  mistyped(envFile.map((text) => `${text}\nKEY="s3cret"`)),
  (text) => {
    try {
      for (const name of Object.keys(parseEnvFile(text, '.env'))) expect(text).toContain(name);
    } catch (error) {
      const [, line] =
        /^LullError: Line (\d+) of the env file \.env [a-zA-Z= ]+\.$/.exec(String(error)) ?? [];
      expect(Number(line)).toBeLessThanOrEqual(text.split('\n').length);
    }
  },
);

const HOSTS = ['nas.local', '10.0.0.2', '[::1]', '[fe80::1:22]'];

holds(
  'a need keeps its host and port, its path or its line',
  200,
  fc.tuple(fc.constantFrom(...HOSTS), fc.integer({ min: 1, max: 65_535 }), awkward),
  ([host, port, text]) => {
    const name = `x${text.replaceAll('/', '')}`;
    const { needs = [] } = jobSpec.parse({
      needs: [`online:${host}:${port}`, `path:${name}`, `check:${text}x`],
    });
    expect(needs.map((need) => resolveNeed(need, '/work', undefined))).toEqual([
      { type: 'online', host: host.replace(/[[\]]/g, ''), port },
      { type: 'path', path: `/work/${name}` },
      { type: 'check', line: `${text}x`, cwd: '/work' },
    ]);
  },
);

holds(
  'a mistyped need is refused, or can be met',
  500,
  mistyped(fc.constantFrom('ac', 'path:/a', 'check:true', ...HOSTS.map((host) => `online:${host}:445`))),
  (text) => {
    const need =
      jobSpec.safeParse({ needs: [text] }).success &&
      readOrRefuse(() => resolveNeed(text, '/work', undefined));
    if (!need || need.type !== 'online' || text === 'online') return;
    expect(need.host).toMatch(/^[^\s/[\]]+$/);
    expect([Number.isInteger(need.port), Number(need.port) >= 1, Number(need.port) <= 65_535]).toEqual([
      true,
      true,
      true,
    ]);
  },
);

test.each(['online: nas:445', 'online:http://nas:80', 'online:[]:22'])(
  '%s could never be met, and is refused',
  (text) => {
    expect(() => resolveNeed(text, '/work', undefined)).toThrow('has no usable host');
  },
);

const LETTERS = ['a', 'a', 'b', 'é', '\n'];
const leak = fc
  .array(textOf(LETTERS, 7, 2), { minLength: 1, maxLength: 3 })
  .chain((secrets) => fc.tuple(fc.constant(secrets), textOf([...LETTERS, ...secrets], 20), chunkSizes));

holds(
  'however output is cut, exactly the characters of its secrets are hidden',
  500,
  leak,
  ([secrets, text, sizes]) => {
    const covers = (at: number): boolean =>
      secrets.some(
        (secret) =>
          secret.length >= 4 &&
          Array.from(secret).some((_, back) => back <= at && text.startsWith(secret, at - back)),
      );
    const masker = new Masker(secrets);
    const shown = [...cutInto(Buffer.from(text), sizes).map((chunk) => masker.push(chunk)), masker.flush()];
    expect(
      Buffer.concat(shown)
        .toString()
        .replace(/(\[hidden\])+/g, '*'),
    ).toBe(text.replace(/[^]/g, (sign, at: number) => (covers(at) ? '*' : sign)).replace(/\*+/g, '*'));
  },
);

holds(
  "a step's result is always JSON: the text's own value, or the text",
  300,
  fc.oneof(awkward, fc.json(), mistyped(fc.json())),
  (text) => {
    const result = toResult(text);
    if (result === undefined) return expect(text).toBe('');
    const read: unknown = JSON.parse(result);
    if (result !== text.trim()) expect([read, `${String(read)}\n`, `${String(read)}\r\n`]).toContain(text);
  },
);

holds(
  'any Retry-After gives a wait from a second to a day, or none',
  300,
  mistyped(fc.constantFrom('120', 'Tue, 02 Mar 2027 09:30:00 GMT')),
  (header) => {
    const { afterMs = SECOND } = responseOutcome(429, header, '', Date.UTC(2027, 2, 2, 9)) as {
      afterMs?: number;
    };
    expect([afterMs >= SECOND, afterMs <= DAY]).toEqual([true, true]);
  },
);
