import { choiceField, nameField, numberField, textField } from './address-field.ts';

// The fields that more than one feature reads.
export const QUEUE_FIELD = { ...nameField('queue'), remembered: true };
export const SCHEDULE_FIELD = nameField('schedule');
export const BATCH_FIELD = nameField('batch');
export const SEARCH_FIELD = textField('q');
/** Which of the inspected job's runs, counting from 1. */
export const RUN_FIELD = numberField('run');
export const LINE_FIELD = numberField('line');
export const ADDING_FIELD = { ...choiceField('adding', ['job', 'queue', ''], ''), filters: false };
