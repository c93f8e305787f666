import { defineEvent } from '../../catalog/events.ts';

/** A need of a waiting job has been probed. `met` is null as a costly probe begins, for which the job waits too. */
export const needProbed = defineEvent<{ key: string; met: boolean | null }>('need probed');
