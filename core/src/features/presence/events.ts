import { defineEvent } from '../../catalog/events.ts';

/** The gap between two heartbeats was long enough to mean that the machine slept. */
export const sleepDetected = defineEvent<{ since: number }>('sleep detected');

/** The system has announced that it is going to sleep. */
export const machineSuspending = defineEvent('machine suspending');

/** Emitted by a host once for each wake, even if both the heartbeat and the system report it. */
export const machineWoke = defineEvent('machine woke');
