import { describeInvalid, isRefusal, LIMITS, LullError, tooLong } from '../contract/index.ts';
import { requireTask, type Schema, type Task } from './task.ts';

export interface Decoded<Payload, Carry> {
  payload: Payload;
  carry: Carry | undefined;
}

/** Parses the JSON back, so that a value that does not survive JSON is refused now and not when the job runs. */
function encode<Value>(what: string, schema: Schema<Value> | undefined, value: Value): [string, Value] {
  try {
    if (!schema) throw new Error('the task has no schema for it');
    const json = JSON.stringify(value ?? null);
    if (json.length > LIMITS.payloadLength) throw tooLong(`The ${what}`, json.length, LIMITS.payloadLength);
    return [json, schema.parse(JSON.parse(json))];
  } catch (error) {
    if (isRefusal(error)) throw error;
    const hint =
      "Give a value that still fits the task's schema after JSON, which makes a Date a string and undefined null.";
    throw new LullError('invalid', `The ${what} cannot be stored: ${describeInvalid(error)}.`, hint);
  }
}

export function encodePayload<P, C>(task: Task<P, C>, payload: P): [json: string, checked: P] {
  requireTask(task);
  return encode('payload', task.payload, payload);
}

export function encodeCarry<P, C>(task: Task<P, C>, carry: C): string {
  return encode('carry', task.carry, carry)[0];
}

export function decode<P, C>(
  task: Task<P, C>,
  stored: { payload: string; carry: string | null },
): Decoded<P, C> | { unreadable: string } {
  let part = 'payload';
  try {
    const payload = task.payload.parse(JSON.parse(stored.payload));
    part = 'carry';
    return {
      payload,
      carry: stored.carry === null ? undefined : task.carry?.parse(JSON.parse(stored.carry)),
    };
  } catch (error) {
    return { unreadable: `The stored ${part} cannot be read: ${describeInvalid(error)}` };
  }
}

/** The results of a workflow's steps as one JSON object. They are joined as text, since parsing would round a 64-bit id. */
export function joinResults(results: Iterable<[string, string]>): string {
  return `{${[...results].map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(',')}}`;
}
