import { currentAddress } from '../../data/address.ts';
import { readField, writeField } from '../../navigation/address-field.ts';
import { ADDING_FIELD, QUEUE_FIELD } from '../../navigation/common-fields.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { proposeQueue } from './new-job-dialog.tsx';

/** Opens New job or New queue, for a button and a shortcut alike. A job is proposed for the queue in view. */
export function beginAdding(what: 'job' | 'queue'): void {
  if (currentAddress().screen !== 'queues') goTo('Queues');
  if (what === 'job') proposeQueue(readField(QUEUE_FIELD));
  writeField(ADDING_FIELD, what);
}
