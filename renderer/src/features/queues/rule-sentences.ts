import { zoneNote } from '@lull/core/internal/contract';
import type { OnReturn, QueueWhen } from '@lull/core/internal/contract';
import { canYield, EXTRA_RULES, has, hasHours, queueDraftOf, SUGGESTED_HOURS } from './queue-draft.ts';
import type { BlankId, ExtraRule, QueueDraft, StoredSettings } from './queue-draft.ts';

/** A part of a sentence that the user fills in or chooses. */
export interface Blank {
  id: BlankId;
  /** Its accessible name. */
  label: string;
  hint: string;
  value: string;
  /** The words for each value, if it is a choice. */
  choices?: Record<string, string>;
  placeholder?: string;
  /** The punctuation after it, which must stay on its line. */
  mark?: ',' | '.';
  edit: (value: string) => QueueDraft;
  /** The draft without this blank, if it is one of several. */
  without?: QueueDraft;
}

/** Parts are read with a space between them. */
export interface Sentence {
  id: 'main' | 'yield' | ExtraRule;
  parts: (string | Blank)[];
}

const WHEN: Record<QueueWhen, string> = {
  always: 'as they come',
  idle: 'when I have been away for',
  manual: 'only when I drain the queue',
};

const WHEN_HINTS: Record<QueueWhen, string> = {
  always: 'A job starts as soon as it is ready and there is room for it.',
  idle: 'For heavy work. It runs at the lowest priority, and only while you are not using this machine.',
  manual: 'Jobs collect in the queue until you press Drain.',
};

const ON_RETURN: Record<OnReturn, string> = {
  pause: 'pause them',
  finish: 'let them finish',
  interrupt: 'stop them and start over later',
};

const ON_RETURN_HINTS: Record<OnReturn, string> = {
  pause: 'Commands go on from where they were once the queue may run again. A request is left to finish.',
  finish: 'Jobs that are running go on to their end, and no more start.',
  interrupt: 'Commands run again from their start, which uses up no attempt. A request is left to finish.',
};

/** What each further sentence is called where it is added or removed. */
export const EXTRA_RULE_NAMES: Record<ExtraRule, string> = {
  remote: 'Run on other machines',
  rate: 'Limit how often jobs start',
  maxWait: 'Run anyway after a long wait',
  ignoreInhibitors: 'Run during a film or a call',
  onAc: 'Only on mains power',
  keepAwake: 'Keep the machine awake',
};

function blank(
  draft: QueueDraft,
  id: Exclude<BlankId, `hours-${number}`>,
  rest: Omit<Blank, 'id' | 'value' | 'edit'>,
): Blank {
  return { id, value: draft[id], edit: (value) => ({ ...draft, [id]: value }), ...rest };
}

function whenParts(draft: QueueDraft, mark: Blank['mark']): Blank[] {
  const when = blank(draft, 'when', { label: 'When it runs', hint: WHEN_HINTS[draft.when], choices: WHEN });
  if (draft.when !== 'idle') return [{ ...when, mark }];
  const hint = 'The time with no keyboard or pointer input. A locked screen counts as away at once.';
  return [when, blank(draft, 'idleAfter', { label: 'Time away', hint, mark })];
}

function hoursParts(draft: QueueDraft, mark: Blank['mark']): Sentence['parts'] {
  const limit = blank(draft, 'limit', {
    label: 'In which hours',
    hint: 'Hours follow the clock of the machine where Lull runs. A drain runs jobs outside them too.',
    choices: { any: 'at any hour', hours: 'only during' },
  });
  if (!hasHours(draft)) return [{ ...limit, mark }];
  const { hours } = draft;
  const last = hours.length - 1;
  const ranges = hours.flatMap((value, index) => [
    ...(index > 0 && index === last ? ['and'] : []),
    {
      id: `hours-${index}`,
      label: last > 0 ? `Hours ${index + 1}` : 'Hours',
      hint: 'Such as 22:00-07:00 for every night, or Mon-Fri 19:00-07:00. Days name the day on which the hours open.',
      value,
      placeholder: SUGGESTED_HOURS,
      mark: index === last ? mark : index < last - 1 ? ',' : undefined,
      edit: (text) => ({ ...draft, hours: hours.with(index, text) }),
      without: last > 0 ? { ...draft, hours: hours.toSpliced(index, 1) } : undefined,
    } satisfies Blank,
  ]);
  return [limit, ...ranges];
}

function mainParts(draft: QueueDraft): Sentence['parts'] {
  // Each worker sets its own slots.
  const isRemote = has(draft, 'remote');
  const mark = isRemote ? '.' : ',';
  const slots = blank(draft, 'slots', { label: 'Slots', hint: 'How many of its jobs may run at once.' });
  return [
    'Run jobs',
    ...(draft.when === 'manual'
      ? whenParts(draft, mark)
      : [...whenParts(draft, ','), ...hoursParts(draft, mark)]),
    ...(isRemote ? [] : [slots, 'at a time.']),
  ];
}

function yieldParts(draft: QueueDraft): Sentence['parts'] {
  const causes = [draft.when === 'idle' && 'I return', hasHours(draft) && 'the hours close'].filter(Boolean);
  const opening = `When ${causes.join(' or ')}`;
  // A job that a worker has is never paused.
  if (has(draft, 'remote')) return [`${opening}, send no more.`];
  const hint = ON_RETURN_HINTS[draft.onReturn];
  return [`${opening},`, blank(draft, 'onReturn', { label: opening, hint, choices: ON_RETURN, mark: '.' })];
}

const EXTRA_PARTS: Record<ExtraRule, (draft: QueueDraft) => Sentence['parts']> = {
  remote: (draft) => [
    'Send them to workers through Redis at',
    blank(draft, 'address', {
      label: 'Address of Redis',
      hint: 'With a password: redis://:PASSWORD@HOST:6379. A saved password is not shown, and is kept while the address stays the same.',
      placeholder: 'redis://nas:6379',
      mark: ',',
    }),
    'up to',
    blank(draft, 'ahead', {
      label: 'Jobs to hand over ahead',
      hint: 'Workers can run this many jobs while this machine sleeps. Each worker sets its own slots.',
    }),
    'ahead.',
  ],
  rate: (draft) => [
    'Start at most',
    blank(draft, 'rateStarts', {
      label: 'Starts',
      hint: 'Retries count too, and a drain keeps to the rate. They may all start together, if there are slots.',
    }),
    draft.rateStarts.trim() === '1' ? 'job in any' : 'jobs in any',
    blank(draft, 'ratePeriod', {
      label: 'Time of the rate',
      hint: 'Such as 1 second or 1 hour. To space the starts evenly, allow one in a shorter time.',
      mark: '.',
    }),
  ],
  maxWait: (draft) => [
    'Once a job has waited',
    blank(draft, 'maxWait', {
      label: 'Longest wait',
      hint: 'The job then runs to its end. It still keeps to the queue’s hours and to mains power.',
      mark: ',',
    }),
    'run it even if I am here.',
  ],
  ignoreInhibitors: () => ['Count me as away even during a film, a call or a game.'],
  onAc: () => ['Start jobs only on mains power.'],
  keepAwake: () => ['Keep this machine awake while jobs run on it.'],
};

/** A queue's rules in words. The form and every screen that shows them take them from here. */
export function sentencesOf(draft: QueueDraft): Sentence[] {
  const extras = EXTRA_RULES.filter((rule) => has(draft, rule)).map((id) => ({
    id,
    parts: EXTRA_PARTS[id](draft),
  }));
  return [
    { id: 'main', parts: mainParts(draft) },
    ...extras.filter(({ id }) => id === 'remote'),
    ...(canYield(draft) ? [{ id: 'yield' as const, parts: yieldParts(draft) }] : []),
    ...extras.filter(({ id }) => id !== 'remote'),
  ];
}

export const wordsOf = ({ choices, value }: Blank): string => choices?.[value] ?? value;

/** For reading. The last of the hours has their zone, unless that is the reader's. */
export function partsOf(queue: StoredSettings & { zone?: string }): Sentence['parts'] {
  const lastHours = `hours-${queue.hours.length - 1}`;
  return sentencesOf(queueDraftOf(queue))
    .flatMap(({ parts }) => parts)
    .map((part) =>
      typeof part !== 'string' && part.id === lastHours
        ? { ...part, value: part.value + zoneNote(queue.zone) }
        : part,
    );
}

export function describeRules(queue: StoredSettings & { zone?: string }): string {
  return partsOf(queue)
    .map((part) => (typeof part === 'string' ? part : wordsOf(part) + (part.mark ?? '')))
    .join(' ');
}
