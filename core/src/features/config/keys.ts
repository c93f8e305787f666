import {
  catchUp,
  didYouMean,
  exactDuration,
  formatCount,
  LIMITS,
  LullError,
  onReturn,
  overlap,
  parseDuration,
  parseRemote,
  QUEUE_DEFAULTS,
  queueWhen,
  type QueueSettings,
  type ScheduleSettings,
} from '../../contract/index.ts';
import { Zone } from '../schedules/calendar/zone.ts';

/** How one setting is read from a file and written to one. */
interface Key<Settings> {
  field: keyof Settings & string;
  read: (text: string) => unknown;
  write: (value: never) => string | number | boolean;
}

export type Keys<Settings> = Record<string, Key<Settings>>;

const refuse = (text: string, what: string, hint: string): LullError =>
  new LullError('invalid', `"${text}" is not ${what}.`, hint);

export function readSwitch(text: string): boolean {
  if (/^(true|yes|on|false|no|off)$/i.test(text)) return /^(true|yes|on)$/i.test(text);
  throw refuse(text, 'true or false', 'Write one of the two.');
}

const same = (value: string | number | boolean): string | number | boolean => value;
const onOff = { read: readSwitch, write: Boolean };

const oneOf = (options: readonly string[]): Omit<Key<object>, 'field'> => ({
  read(text) {
    if (options.includes(text)) return text;
    throw refuse(text, `one of ${options.join(', ')}`, didYouMean(text, [...options]).trim());
  },
  write: same,
});

const upTo = (most: number): Omit<Key<object>, 'field'> => ({
  read(text: string): number {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw refuse(text, `a whole number from 1 to ${formatCount(most)}`, 'Give one.');
  },
  write: same,
});

const isNone = (text: string): boolean => /^(none|null|~|)$/.test(text);

const duration = {
  read(text: string): number {
    const ms = parseDuration(text);
    if (ms > 0) return ms;
    throw refuse(text, 'longer than zero', 'Give a duration such as 30s.');
  },
  write: exactDuration,
};

const durationOrNone = {
  ...duration,
  read: (text: string) => (isNone(text) || /^0s?$/.test(text) ? null : duration.read(text)),
};

export const QUEUE_KEYS = {
  when: { field: 'when', ...oneOf(queueWhen.options) },
  concurrency: { field: 'concurrency', ...upTo(LIMITS.slots) },
  idleAfter: { field: 'idleAfterMs', ...duration },
  onReturn: { field: 'onReturn', ...oneOf(onReturn.options) },
  maxWait: { field: 'maxWaitMs', ...durationOrNone },
  onAc: { field: 'onAc', ...onOff },
  keepAwake: { field: 'keepAwake', ...onOff },
  remote: { field: 'remote', read: (text) => (isNone(text) ? null : (parseRemote(text), text)), write: same },
  ahead: { field: 'ahead', ...upTo(LIMITS.ahead) },
} satisfies Keys<QueueSettings>;

export const POLICY_KEYS = {
  tz: { field: 'tz', read: (text) => (isNone(text) ? null : (Zone.named(text), text)), write: same },
  catchUp: { field: 'catchUp', ...oneOf(catchUp.options) },
  window: { field: 'windowMs', ...duration },
  catchUpMax: { field: 'catchUpMax', ...upTo(LIMITS.catchUpRuns) },
  overlap: { field: 'overlap', ...oneOf(overlap.options) },
  jitter: { field: 'jitterMs', ...durationOrNone },
  alertAfter: { field: 'alertAfterMs', ...durationOrNone },
} satisfies Keys<ScheduleSettings>;

/** What a queue has for each key that a file leaves out. */
export function queueDefaults(name: string): Required<QueueSettings> {
  return {
    ...QUEUE_DEFAULTS,
    when: name === 'idle' ? 'idle' : QUEUE_DEFAULTS.when,
    concurrency: name === 'default' ? 4 : QUEUE_DEFAULTS.concurrency,
  };
}
