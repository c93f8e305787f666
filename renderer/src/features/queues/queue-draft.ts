import {
  describeError,
  exactDuration,
  formatRate,
  LIMITS,
  LullError,
  normalizeHours,
  parseDuration,
  parseRate,
  parseRemote,
  QUEUE_DEFAULTS,
  RATE_ON_REMOTE,
} from '@lull/core/internal/contract';
import type { OnReturn, Queue, QueueSettings, QueueWhen } from '@lull/core/internal/contract';
import { wholeNumber } from '../../data/fields.ts';

export type StoredSettings = Pick<Queue, keyof QueueSettings>;

/** The rules that have a sentence only on request, in the order in which they are read. */
export const EXTRA_RULES = ['remote', 'rate', 'maxWait', 'ignoreInhibitors', 'onAc', 'keepAwake'] as const;
export type ExtraRule = (typeof EXTRA_RULES)[number];

/** A queue's rules as typed. It keeps what the sentences do not show at the moment, so that a choice can be undone. */
export interface QueueDraft {
  when: QueueWhen;
  idleAfter: string;
  limit: 'any' | 'hours';
  hours: string[];
  slots: string;
  onReturn: OnReturn;
  extras: ExtraRule[];
  address: string;
  ahead: string;
  maxWait: string;
  rateStarts: string;
  ratePeriod: string;
  /** As it was written, which is saved unchanged while the two blanks still mean it. */
  storedRate: string | null;
}

/** Names one blank of the sentences. */
export type BlankId = Exclude<keyof QueueDraft, 'hours' | 'extras' | 'storedRate'> | `hours-${number}`;
export type RuleErrors = Partial<Record<BlankId, string>>;

export const SUGGESTED_HOURS = '22:00-07:00';

const SUGGESTED_RATE = '2/s';

const UNIT_NOUNS: Record<string, string> = { d: 'day', h: 'hour', s: 'second' };

/** Such as `1 hour 30 min`, which `parseDuration` reads back exactly. */
export function spellDuration(ms: number): string {
  return exactDuration(ms).replaceAll(/(\d+)([a-z]+)/g, (_, amount: string, unit: string) => {
    const noun = UNIT_NOUNS[unit];
    if (noun) return `${amount} ${noun}${amount === '1' ? '' : 's'}`;
    return `${amount} ${unit === 'm' ? 'min' : unit}`;
  });
}

export function queueDraftOf(queue: StoredSettings = QUEUE_DEFAULTS): QueueDraft {
  const isOn: Record<ExtraRule, boolean> = {
    remote: queue.remote !== null,
    rate: queue.rate !== null,
    maxWait: queue.maxWaitMs !== null,
    ignoreInhibitors: queue.ignoreInhibitors,
    onAc: queue.onAc,
    keepAwake: queue.keepAwake,
  };
  const rate = parseRate(queue.rate ?? SUGGESTED_RATE);
  return {
    when: queue.when,
    idleAfter: spellDuration(queue.idleAfterMs),
    limit: queue.hours.length > 0 ? 'hours' : 'any',
    hours: queue.hours.length > 0 ? [...queue.hours] : [SUGGESTED_HOURS],
    slots: String(queue.concurrency),
    onReturn: queue.onReturn,
    extras: EXTRA_RULES.filter((rule) => isOn[rule]),
    address: queue.remote ?? '',
    ahead: String(queue.ahead),
    maxWait: queue.maxWaitMs === null ? '1 day' : spellDuration(queue.maxWaitMs),
    rateStarts: String(rate.count),
    ratePeriod: spellDuration(rate.periodMs),
    storedRate: queue.rate,
  };
}

/** Whether the rule has any effect. A drain overrides hours and power, and is all that runs a manual queue. */
export function canHave({ when }: QueueDraft, rule: ExtraRule): boolean {
  if (rule === 'maxWait' || rule === 'ignoreInhibitors') return when === 'idle';
  return rule !== 'onAc' || when !== 'manual';
}

export const has = (draft: QueueDraft, rule: ExtraRule): boolean =>
  canHave(draft, rule) && draft.extras.includes(rule);

export const hasHours = ({ when, limit }: QueueDraft): boolean => when !== 'manual' && limit === 'hours';

/** Whether the queue can have to give way while its jobs run. */
export const canYield = (draft: QueueDraft): boolean => draft.when === 'idle' || hasHours(draft);

function readDuration(text: string): number {
  const ms = parseDuration(text);
  if (ms > 0) return ms;
  throw new LullError('invalid', 'The time must be longer than zero.', 'Give one such as 5 min.');
}

function readAddress(text: string): string {
  parseRemote(text);
  return text;
}

/** The settings that the sentences show, and no others. Use them only if there are no errors. */
export function readRules(draft: QueueDraft): { settings: QueueSettings; errors: RuleErrors } {
  const errors: RuleErrors = {};
  function read<Value>(
    id: BlankId,
    text: string,
    parse: (text: string) => Value,
    ifBlank: string,
  ): Value | undefined {
    try {
      if (text.trim() !== '') return parse(text.trim());
      errors[id] = ifBlank;
    } catch (error) {
      errors[id] = describeError(error);
    }
    return undefined;
  }
  const count = (id: 'slots' | 'ahead' | 'rateStarts', ifBlank: string): number | undefined =>
    read(id, draft[id], (text) => wholeNumber(text, LIMITS[id]), ifBlank);

  function readRate(): string | undefined {
    const starts = count('rateStarts', 'Say how many jobs may start, such as 2, or remove this rule.');
    const periodMs = read(
      'ratePeriod',
      draft.ratePeriod,
      readDuration,
      'Say in what time, such as 1 second.',
    );
    if (has(draft, 'remote')) errors.rateStarts = `${RATE_ON_REMOTE} Remove one of the two rules.`;
    if (starts === undefined || periodMs === undefined) return undefined;
    const [rate, stored] = [formatRate({ count: starts, periodMs }), draft.storedRate];
    return stored !== null && formatRate(parseRate(stored)) === rate ? stored : rate;
  }

  const settings: QueueSettings = { when: draft.when, keepAwake: has(draft, 'keepAwake'), remote: null };
  settings.rate = has(draft, 'rate') ? readRate() : null;
  if (draft.when === 'idle') {
    settings.idleAfterMs = read(
      'idleAfter',
      draft.idleAfter,
      readDuration,
      'Say how long you must be away, such as 5 min.',
    );
    settings.ignoreInhibitors = has(draft, 'ignoreInhibitors');
    settings.maxWaitMs = has(draft, 'maxWait')
      ? read(
          'maxWait',
          draft.maxWait,
          readDuration,
          'Say how long a job may wait, such as 1 day, or remove this rule.',
        )
      : null;
  }
  if (draft.when !== 'manual') {
    settings.onAc = has(draft, 'onAc');
    settings.hours = (hasHours(draft) ? draft.hours : []).flatMap(
      (range, index) =>
        read(`hours-${index}`, range, normalizeHours, `Give the hours, such as ${SUGGESTED_HOURS}.`) ?? [],
    );
  }
  if (has(draft, 'remote')) {
    settings.remote = read(
      'address',
      draft.address,
      readAddress,
      'Give the address of a Redis server, such as redis://nas:6379.',
    );
    settings.ahead = count('ahead', 'Say how many jobs may be with the workers, such as 100.');
  } else {
    settings.concurrency = count('slots', 'Say how many jobs may run at once, such as 1.');
    if (canYield(draft)) settings.onReturn = draft.onReturn;
  }
  return { settings, errors };
}
