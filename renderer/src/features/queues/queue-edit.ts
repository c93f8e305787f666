import { QUEUE_SETTINGS } from '@lull/core/internal/contract';
import type { QueueSettings } from '@lull/core/internal/contract';
import { onlyEdited } from '../../data/fields.ts';
import type { StoredSettings } from './queue-draft.ts';

export interface QueueEdit {
  /** Only what the user changed. Saving the rest would undo what was changed elsewhere. */
  changes: QueueSettings;
  /** The labels of the changes that would replace a different change, made elsewhere. */
  conflicts: string[];
}

/** `seen` is the queue as the user last saw it, which is `opened` until a conflict has been shown. */
export function planEdit(
  typed: QueueSettings,
  { opened, seen, current }: Record<'opened' | 'seen' | 'current', StoredSettings>,
): QueueEdit {
  const changes = onlyEdited<QueueSettings>(opened, typed);
  const elsewhere = onlyEdited(seen, current);
  const replaced = Object.keys(onlyEdited<QueueSettings>(current, changes)) as (keyof QueueSettings)[];
  const conflicts = replaced
    .filter((field) => field in elsewhere)
    .map((field) => QUEUE_SETTINGS[field].label);
  return { changes, conflicts };
}
