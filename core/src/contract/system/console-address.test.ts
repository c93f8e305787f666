import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../../../test/properties.ts';
import { formatConsoleAddress, isSamePage, parseConsoleAddress } from './console-address.ts';
import { addressOfNotice } from './notice-address.ts';

const text = fc.oneof(
  fc.string({ unit: 'grapheme', minLength: 1 }),
  fc.string({ unit: fc.constantFrom(...'/?#&=%+ .2e'.split('')), minLength: 1 }),
);

holds('any name and filter survive a URL', 300, fc.tuple(text, text), ([schedule, q]) => {
  const address = { screen: 'schedules', fields: { schedule, q } };
  const { hash } = new URL(`http://localhost/${formatConsoleAddress(address)}`);
  expect(parseConsoleAddress(hash)).toEqual(address);
});

test.each([
  ['', 'overview', {}],
  ['#/', 'overview', {}],
  ['Schedules/a b+c', 'schedules', { schedule: 'a b+c' }],
  ['#/batches/100%', 'batches', { batch: '100%' }],
  ['#/batches/cut%E', 'batches', { batch: 'cut%E' }],
  ['#/schedules/?q=x', 'schedules', { q: 'x' }],
  ['#/queues/ignored?schedule=a&job=3', 'queues', { schedule: 'a', job: '3' }],
])('%j is read as typed or cut', (fragment, screen, fields) => {
  expect(parseConsoleAddress(fragment)).toEqual({ screen, fields });
});

test('a filter or a job stays on its page, and another item does not', () => {
  const isSame = (one: string, other: string) =>
    isSamePage(parseConsoleAddress(one), parseConsoleAddress(other));
  expect(isSame('schedules/a', 'schedules/a?job=1')).toBe(true);
  expect(isSame('queues', 'queues?schedule=a')).toBe(true);
  expect(isSame('schedules/a', 'schedules/b')).toBe(false);
  expect(isSame('queues', 'missed')).toBe(false);
});

test.each([
  [[{ jobId: 4, schedule: 'a' }], '#/overview?job=4'],
  [[{ jobId: 4, workflowId: 2 }], '#/workflows/2'],
  [[{ batch: 'My photos' }], '#/batches/My%20photos?state=failed'],
  [[{ type: 'missed', schedule: 'a' }], '#/missed?schedule=a&view=all'],
  [[{ type: 'overdue', schedule: 'a' }], '#/schedules/a'],
  [[{ type: 'test' }], '#/notices'],
  [[{ jobId: 4 }, { jobId: 5 }], '#/notices'],
] as const)('a notice of %j leads to %s', (items, address) => {
  const blank = { type: 'failed', text: '', jobId: null, schedule: null, batch: null } as const;
  expect(addressOfNotice({ items: items.map((item) => ({ ...blank, ...item })) })).toBe(address);
});
