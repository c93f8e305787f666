import { parseDuration, parseTime, toIso } from '@lull/core/internal/contract';
import type { NewJob } from '@lull/core/internal/contract';
import { FieldReader, trimmed } from '../data/fields.ts';
import type { FieldErrors } from '../data/fields.ts';
import { findAfterError, readAfter } from './after-draft.ts';
import type { AfterDraft } from './after-draft.ts';
import { BLANK_SPEC, readSpec } from './spec-draft.ts';
import type { SpecDraft } from './spec-draft.ts';

/** A spec, with the fields that only a single job has: its start time and its merge key. */
export interface JobDraft extends SpecDraft {
  start: 'now' | 'in' | 'at' | 'paused';
  delay: string;
  time: string;
  after: AfterDraft[];
  key: string;
  merge: NonNullable<NewJob['merge']>;
}

export const BLANK_JOB: JobDraft = {
  ...BLANK_SPEC,
  start: 'now',
  delay: '',
  time: '',
  after: [],
  key: '',
  merge: 'replace',
};

function readStart({ start }: JobDraft, fields: FieldReader<JobDraft>, now: number): NewJob {
  switch (start) {
    case 'now':
      return {};
    case 'paused':
      return { paused: true };
    case 'in':
      fields.required('delay', 'Say how long to wait, such as 10m.');
      return { delayMs: fields.optional('delay', parseDuration) };
    case 'at':
      fields.required('time', 'Say when to start, such as 18:00.');
      return { runAt: fields.optional('time', (text) => toIso(parseTime(text, now))) };
  }
}

export function readJob(draft: JobDraft, now: number): { job: NewJob } | { errors: FieldErrors<JobDraft> } {
  const { spec, errors: specErrors } = readSpec(draft);
  const fields = new FieldReader(draft);
  const key = fields.optional('key', trimmed);
  const job = {
    ...spec,
    ...readStart(draft, fields, now),
    ...readAfter(draft.after),
    key,
    merge: key ? draft.merge : undefined,
  };
  const after = draft.after.map(findAfterError).find(Boolean);
  const errors = { ...specErrors, ...fields.errors, ...(after && { after }) };
  return Object.keys(errors).length > 0 ? { errors } : { job };
}
