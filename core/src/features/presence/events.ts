import { defineEvent } from '../../catalog/events.ts';

/** The heartbeat has found that this process was silent for long enough to have been asleep. */
export const sleepDetected = defineEvent<{ since: number }>('sleep detected');

/** The system has announced that it is going to sleep. */
export const machineSuspending = defineEvent('machine suspending');

/** Emitted by a host once for each wake, however many signs of it there are. */
export const machineWoke = defineEvent('machine woke');
