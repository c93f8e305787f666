import { defineEvent } from '../../catalog/events.ts';

/** A drive or share has stopped answering, or answers again. */
export const mountChanged = defineEvent<{ mount: string; isHung: boolean }>('mount changed');
