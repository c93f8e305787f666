import { expect, test } from 'vitest';
import { differences } from './support/differences.ts';
import { flattenSchema, schemaDifferences } from './support/schema-fields.ts';

const job = { state: 'failed', reason: 'It timed out', cause: null, pid: 7, at: '2027-03-01T09:00:00.000Z' };

test('a new field, a reworded sentence and another measurement are no difference', () => {
  expect(differences(job, { ...job, extra: 1, reason: 'Timed out', pid: 8 })).toEqual([]);
});

test.each([
  { state: 'pending' },
  { state: undefined },
  { reason: null },
  { reason: '' },
  { cause: undefined },
  { pid: '7' },
  { pid: undefined },
])('%o is a difference', (change) => {
  expect(differences(job, { ...job, ...change })).toHaveLength(1);
});

test('a code is compared also in a field that can hold a sentence', () => {
  expect(differences({ reason: 'overlap' }, { reason: 'skipped' })).toHaveLength(1);
});

test('a list may neither lose nor gain an item', () => {
  expect(differences({ ids: [1, 2] }, { ids: [1] })).toHaveLength(1);
  expect(differences({ ids: [1, 2] }, { ids: [1, 2, 3] })).toHaveLength(1);
});

test('an operand may become optional or repeatable, and not the reverse', () => {
  const command = (required: boolean, repeats: boolean) => ({
    logs: { operands: { 1: { required, repeats } } },
  });
  expect(differences(command(true, false), command(false, true))).toEqual([]);
  expect(differences(command(false, true), command(true, false))).toHaveLength(2);
  expect(differences({ required: true }, { required: false })).toHaveLength(1);
});

test('a time may differ by the tolerance and no more', () => {
  const later = { ...job, at: '2027-03-01T09:00:01.000Z' };
  expect(differences(job, later, 1000)).toEqual([]);
  expect(differences(job, later, 999)).toHaveLength(1);
});

const state = { enum: ['on', 'off'] };
const limit = { type: 'integer', maximum: 10, default: 5 };
const schema = (properties: object, required = ['state']) => ({ type: 'object', properties, required });
const compare = (side: 'input' | 'output', changed: object) =>
  schemaDifferences(side, flattenSchema(schema({ state, limit })), flattenSchema(changed));

test('a schema may gain an optional field, and be split into a union', () => {
  const split = { anyOf: [schema({ state }), schema({ state, limit, extra: { type: 'string' } })] };
  expect(compare('input', split)).toEqual([]);
  expect(compare('output', split)).toEqual([]);
});

test.each([
  ['input', 'loses a field', schema({ state })],
  ['input', 'loses a choice', schema({ state: { enum: ['on'] }, limit })],
  ['input', 'requires an old field', schema({ state, limit }, ['state', 'limit'])],
  ['input', 'requires a new field', schema({ state, limit, extra: limit }, ['state', 'extra'])],
  ['input', 'lowers a maximum', schema({ state, limit: { ...limit, maximum: 9 } })],
  ['input', 'changes a default', schema({ state, limit: { ...limit, default: 6 } })],
  ['output', 'makes a field optional', schema({ state, limit }, [])],
  ['output', 'makes a field nullable', schema({ state, limit: { anyOf: [limit, { type: 'null' }] } })],
  ['output', 'gains a state', schema({ state: { enum: ['on', 'off', 'standby'] }, limit })],
] as const)('an %s that %s differs', (side, _change, changed) => {
  expect(compare(side, changed)).toHaveLength(1);
});
