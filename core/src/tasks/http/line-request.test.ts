import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { awkward, holds } from '../../../test/properties.ts';
import { partsOfLine } from '../command/line-parts.ts';
import { buildRequest } from './build-request.ts';
import { fillRequest } from './line-request.ts';

test.each([
  ['{}', ' https://a.test/x y?q=1&r={} ', 'https://a.test/x y?q=1&r={}'],
  ['{}/health', 'http://a.test:81', 'http://a.test:81/health'],
  ['https://a.test/?q={}', 'a&b=c/#?', 'https://a.test/?q=a%26b%3Dc%2F%23%3F'],
  ['https://{}/health', 'a.test:8080', 'https://a.test:8080/health'],
  ['https://b.test/{name}?k=${KEY}&l={{}}', 'https://a.test/x/y.z?q', 'https://b.test/y.z?k=${KEY}&l={}'],
  ['{}', 'a.test/page', null],
  ['{}', 'ftp://a.test/', null],
  ['{}', '${SECRET}', null],
  ['{}', 'https://a.test/\tsecond column', null],
  ['https://{}/health', 'a.test/@b.test', null],
])('the address %s with the line %j is %j', (url, line, filled) => {
  expect(fillRequest({ url }, { line })?.url ?? null).toBe(filled);
});

test('a variable that a line names is never filled in', () => {
  const { url = '' } = fillRequest({ url: '{}' }, { line: 'https://a.test/?k=${SECRET}' }) ?? {};
  const request = buildRequest({ url, method: 'GET' }, { text: undefined }, new Map([['SECRET', 'hush']]));
  expect(request.url.searchParams.get('k')).toBe('${SECRET}');
});

holds('a line arrives unchanged in a query, a form and a JSON string', 200, fc.tuple(awkward), ([line]) => {
  const fill = (body: string) => fillRequest({ url: 'http://a.test/?q={}', body }, { line });
  expect(new URL(fill('')?.url ?? '').searchParams.get('q')).toBe(line);
  expect(new URLSearchParams(fill('a=1&b={}')?.body).get('b')).toBe(line);
  expect(JSON.parse(fill('{"id": "{}", "none": {}}')?.body ?? '')).toEqual({ id: line, none: {} });
});

test('a body of {} is the line, unless the address has it', () => {
  const bodyFor = (url: string) => fillRequest({ url, body: '{}' }, { line: '{"a":1}' })?.body;
  expect([bodyFor('http://a.test/'), bodyFor('http://a.test/{}')]).toEqual(['{"a":1}', '{}']);
});

test.each([
  ['logs/app.log', ['app.log', 'app', 'log', 'logs', 'logs/app.log', 'logs']],
  [
    'https://example.com/a/b%20c.pdf?v=2',
    ['b c.pdf', 'b c', 'pdf', 'https://example.com/a', 'example.com/a/b c.pdf', 'example.com/a'],
  ],
  ['https://example.com/', ['example.com', 'example', 'com', 'https://example.com', 'example.com', '.']],
  ['http://h/%2e%2e/..%2Fx', ['..%2Fx', '.', '%2Fx', 'http://h', 'h/..%2Fx', 'h']],
])('the parts of %s', (line, expected) => {
  const { name, stem, ext, dir, rel, reldir } = partsOfLine({ line });
  expect([name, stem, ext, dir, rel, reldir]).toEqual(expected);
});
