import { defineEvent } from '../../catalog/events.ts';

/** The gap between two heartbeats was long enough to mean that the machine slept. */
export const sleepDetected = defineEvent<{ since: number }>('sleep detected');

/** The system has announced that it is going to sleep. */
export const machineSuspending = defineEvent('machine suspending');

/** Emitted by a host once for each wake, even if both the heartbeat and the system report it. */
export const machineWoke = defineEvent('machine woke');

/**
 * The clock may have been set back since something was stored. Listeners replace each time of a past event that now lies
 * in the future, as it would hold things off until then. It is emitted at each start and wake too.
 */
export const clockSetBack = defineEvent<{ now: number }>('clock set back');
