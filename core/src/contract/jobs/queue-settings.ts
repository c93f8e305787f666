import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { exactDuration, MINUTE } from '../format/duration.ts';
import { valuesShape, type OptionEntry } from '../options/option-table.ts';
import { choiceOf, countUpTo, DURATION, DURATION_OR_NONE, SWITCH, textOf } from '../options/value-types.ts';
import { HOURS } from './hours.ts';
import { RATE } from './rate.ts';

export const queueWhen = z.enum(['always', 'idle', 'manual']);
export type QueueWhen = z.infer<typeof queueWhen>;

export const onReturn = z.enum(['pause', 'finish', 'interrupt']);
export type OnReturn = z.infer<typeof onReturn>;

export const WHEN_WORDS: Record<QueueWhen, string> = {
  always: 'Runs jobs as they come',
  idle: 'Runs while you are away',
  manual: 'Runs only when drained',
};

/** For a queue that has hours and does not wait for a lull. */
export const ON_CLOSE_WORDS: Record<OnReturn, string> = {
  pause: 'Pause running jobs until the hours open',
  finish: 'Let running jobs finish',
  interrupt: 'Stop running jobs, and restart them when the hours open',
};

const ON_RETURN_WORDS: Record<OnReturn, string> = {
  pause: 'Pause running jobs until the next lull',
  finish: 'Let running jobs finish',
  interrupt: 'Stop running jobs, and restart them in the next lull',
};

/** The settings of a new queue. */
export const QUEUE_DEFAULTS = {
  when: 'always',
  concurrency: 1,
  rate: null,
  hours: [] as string[],
  onAc: false,
  keepAwake: false,
  idleAfterMs: 5 * MINUTE,
  ignoreInhibitors: false,
  onReturn: 'pause',
  maxWaitMs: null,
  remote: null,
  ahead: 1000,
} as const;

export const QUEUE_SETTINGS = {
  when: {
    flag: '--when <when>',
    label: 'When',
    help: 'run jobs as they come, while you are away, or only when drained',
    type: choiceOf(queueWhen, WHEN_WORDS),
    queues: 'all',
  },
  concurrency: {
    flag: '--concurrency <n>',
    label: 'Slots',
    help: `how many of its jobs run at once (a new queue: ${QUEUE_DEFAULTS.concurrency})`,
    type: countUpTo(LIMITS.slots),
    queues: 'all',
  },
  rate: {
    flag: '--rate <rate>',
    label: 'Rate',
    help: 'start at most this many jobs in any such time, such as 2/s or 100/1h, or none',
    type: RATE,
    queues: 'all',
  },
  hours: {
    flag: '--hours <range>',
    label: 'Hours',
    help: 'run jobs only in these local hours, such as 22:00-07:00 or "Mon-Fri 19:00-07:00"',
    type: HOURS,
    queues: 'all',
  },
  idleAfterMs: {
    flag: '--idle-after <duration>',
    label: 'Idle after',
    help: `how long the machine must be unused (a new queue: ${exactDuration(QUEUE_DEFAULTS.idleAfterMs)})`,
    type: DURATION,
    queues: 'idle',
  },
  ignoreInhibitors: {
    flag: '--ignore-inhibitors',
    label: 'Ignore inhibitors',
    help: 'go by input alone, even while a film, a call or a game keeps the screen on',
    negatedHelp: 'wait while another program keeps the screen on',
    type: SWITCH,
    queues: 'idle',
  },
  // A request is always left to finish.
  onReturn: {
    flag: '--on-return <what>',
    label: 'On return',
    help: `what running jobs do when you return, or when the hours close (a new queue: ${QUEUE_DEFAULTS.onReturn})`,
    type: choiceOf(onReturn, ON_RETURN_WORDS),
    queues: 'all',
  },
  maxWaitMs: {
    flag: '--max-wait <duration>',
    label: 'Longest wait',
    help: 'run a job anyway once it has waited this long, or none',
    type: DURATION_OR_NONE,
    queues: 'idle',
  },
  onAc: {
    flag: '--on-ac',
    label: 'Mains power only',
    help: 'start jobs only on mains power',
    negatedHelp: 'start jobs on battery too',
    type: SWITCH,
    queues: 'all',
  },
  keepAwake: {
    flag: '--keep-awake',
    label: 'Keep awake',
    help: 'keep the machine from sleeping while its jobs run',
    negatedHelp: 'let the machine sleep',
    type: SWITCH,
    queues: 'all',
  },
  remote: {
    flag: '--remote <url>',
    label: 'Remote',
    help: 'send its commands and requests to workers through this Redis, such as redis://HOST:6379, or none',
    type: { ...textOf('line', z.string()), fileSchema: z.string().nullable(), unsetBy: 'none-or-blank' },
    queues: 'remote',
  },
  ahead: {
    flag: '--ahead <n>',
    label: 'Ahead',
    help: `how many jobs may be with the workers, running or waiting (a new queue: ${QUEUE_DEFAULTS.ahead})`,
    type: countUpTo(LIMITS.ahead),
    queues: 'remote',
  },
} as const satisfies Record<string, OptionEntry & { queues: 'all' | 'idle' | 'remote' }>;

/** A setting that is left out stays as it is. Those whose default is null can be set to null. */
export const queueSettings = z.strictObject({
  ...valuesShape(QUEUE_SETTINGS),
  rate: QUEUE_SETTINGS.rate.type.schema.nullish(),
  maxWaitMs: QUEUE_SETTINGS.maxWaitMs.type.schema.nullish(),
  remote: QUEUE_SETTINGS.remote.type.schema.nullish(),
});
export type QueueSettings = z.infer<typeof queueSettings>;

/** What a setting returns to when it is unset, or left out of a config file. The two built-in queues differ. */
export function queueDefaults(name: string): Required<QueueSettings> {
  return {
    ...QUEUE_DEFAULTS,
    ...(name === 'idle' && { when: 'idle' }),
    ...(name === 'default' && { concurrency: 4 }),
  };
}
