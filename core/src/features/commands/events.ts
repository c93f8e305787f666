import { defineEvent } from '../../catalog/events.ts';

/** A command could not be started for a reason unrelated to its job, such as a keeper that does not start. */
export const commandDelayed = defineEvent<{ reason: string }>('command delayed');
