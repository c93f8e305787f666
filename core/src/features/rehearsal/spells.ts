import { parseHours, WEEK_STEP_MS } from '../../contract/index.ts';
import { hoursOf, type QueueRow } from '../../queue/queue-row.ts';
import { findEdge } from '../idle/hours-edges.ts';
import type { Zone } from '../schedules/calendar/zone.ts';
import { isAbsent, type Steps } from '../week/steps.ts';

/** A time from `from` up to `to`. In an `open` or `held` one Lull was up, and the queue could or could not start jobs. */
export interface Spell {
  type: 'open' | 'held' | 'absent' | 'unrecorded';
  from: number;
  to: number;
}

/** A step in which Lull was up without a reading counts as idle, unless it is the first after use or a wake. */
function wasInUse({ states }: Steps, index: number): boolean {
  const before = states[index - 1];
  return (
    states[index] === 'in-use' || (states[index] === 'running' && (before === 'in-use' || isAbsent(before)))
  );
}

function listByStep(record: Steps, queue: QueueRow): Spell[] {
  const spells: Spell[] = [];
  let awayMs = Infinity;
  for (const [index, state] of record.states.entries()) {
    awayMs = isAbsent(state) || wasInUse(record, index) ? 0 : awayMs + WEEK_STEP_MS;
    const isHeld = queue.when === 'idle' && awayMs < Math.max(queue.idleAfterMs, WEEK_STEP_MS);
    const type = state === null ? 'unrecorded' : isAbsent(state) ? 'absent' : isHeld ? 'held' : 'open';
    const [from, last] = [(record.first + index) * WEEK_STEP_MS, spells.at(-1)];
    if (last?.type === type) last.to = from + WEEK_STEP_MS;
    else spells.push({ type, from, to: from + WEEK_STEP_MS });
  }
  return spells;
}

/** Lull went down or came up at some time in the step beside an absence, and the middle is never far from that. */
function widenAbsences(spells: Spell[]): Spell[] {
  const shiftBetween = (before: Spell | undefined, after: Spell | undefined): number => {
    if (!before || !after || before.type === 'unrecorded' || after.type === 'unrecorded') return 0;
    return ((Number(before.type === 'absent') - Number(after.type === 'absent')) * WEEK_STEP_MS) / 2;
  };
  return spells.map((spell, index) => ({
    type: spell.type,
    from: spell.from + shiftBetween(spells[index - 1], spell),
    to: spell.to + shiftBetween(spell, spells[index + 1]),
  }));
}

/** A manual queue runs only in a drain, which overrides its hours. */
export const hoursKeptBy = (queue: QueueRow): string[] => (queue.when === 'manual' ? [] : hoursOf(queue));

/** The record as a queue would have met it, with its hours in the machine's zone. */
export function listSpells(record: Steps, queue: QueueRow, zone: Zone): Spell[] {
  const hours = hoursKeptBy(queue).map(parseHours);
  return widenAbsences(listByStep(record, queue)).flatMap((spell) => {
    if (spell.type !== 'open' || hours.length === 0) return spell;
    const parts: Spell[] = [];
    // A spell of no length is a brief wake, and must stay.
    for (let from = spell.from; from < spell.to || parts.length === 0;) {
      const { isOpen, changesAt } = findEdge(hours, zone, from);
      const to = Math.min(changesAt ?? Infinity, spell.to);
      parts.push({ type: isOpen ? 'open' : 'held', from, to });
      from = to;
    }
    return parts;
  });
}

/** Whether Lull was ever up for more than a step with no reading of idleness. */
export const lacksIdleness = ({ states }: Steps): boolean =>
  states.some((state, index) => state === 'running' && states[index - 1] === 'running');
