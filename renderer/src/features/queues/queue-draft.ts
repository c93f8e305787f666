import { exactDuration, LIMITS, parseRemote, QUEUE_DEFAULTS } from '@lull/core/internal/contract';
import type { Input, OnReturn, Queue, QueueSettings, QueueWhen } from '@lull/core/internal/contract';
import { FieldReader, positiveDuration, wholeNumber } from '../../data/fields.ts';
import type { FieldErrors } from '../../data/fields.ts';

export interface QueueDraft {
  name: string;
  where: 'here' | 'remote';
  slots: string;
  address: string;
  ahead: string;
  when: QueueWhen;
  idleAfter: string;
  onReturn: OnReturn;
  maxWait: string;
  onAc: boolean;
  keepAwake: boolean;
}

export function queueDraftOf(stored?: Queue): QueueDraft {
  const queue = stored ?? { ...QUEUE_DEFAULTS, name: '' };
  return {
    name: queue.name,
    slots: String(queue.concurrency),
    where: queue.remote ? 'remote' : 'here',
    address: queue.remote ?? '',
    ahead: String(queue.ahead),
    when: queue.when,
    idleAfter: exactDuration(queue.idleAfterMs),
    onReturn: queue.onReturn,
    maxWait: exactDuration(queue.maxWaitMs),
    onAc: queue.onAc,
    keepAwake: queue.keepAwake,
  };
}

function readHere(fields: FieldReader<QueueDraft>): QueueSettings {
  fields.required('slots', 'Say how many jobs may run at once, such as 1.');
  return { remote: null, concurrency: fields.optional('slots', (text) => wholeNumber(text, LIMITS.slots)) };
}

function readRemote(fields: FieldReader<QueueDraft>): QueueSettings {
  const remote = fields.required('address', 'Give the address of a Redis server, such as redis://nas:6379.');
  fields.optional('address', parseRemote);
  return {
    remote,
    ahead: fields.optional('ahead', (text) => wholeNumber(text, LIMITS.ahead)) ?? QUEUE_DEFAULTS.ahead,
  };
}

/** The input is only to be used when there are no errors. */
export function readQueue(
  draft: QueueDraft,
  taken: string[],
): { input: Input<'queues.set'>; errors: FieldErrors<QueueDraft> } {
  const { when, onReturn, onAc, keepAwake } = draft;
  const fields = new FieldReader(draft);
  const name = fields.required('name', 'Give the queue a name, such as backups.');
  if (taken.includes(name))
    fields.refuse('name', `There is already a queue named "${name}". Choose another name.`);
  const location = draft.where === 'here' ? readHere(fields) : readRemote(fields);
  const idle = when === 'idle' && {
    idleAfterMs: fields.optional('idleAfter', positiveDuration) ?? QUEUE_DEFAULTS.idleAfterMs,
    maxWaitMs: fields.optional('maxWait', positiveDuration) ?? null,
    onReturn,
  };
  return { input: { name, when, onAc, keepAwake, ...location, ...idle }, errors: fields.errors };
}
