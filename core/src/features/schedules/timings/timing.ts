import type { Machine } from '../../../platform/machine.ts';
import type { Calendar } from '../calendar/calendar.ts';
import type { Zone } from '../calendar/zone.ts';

/** What a calendar can depend on, besides the expression. */
interface CalendarBasis {
  zone: Zone;
  /** The origin of a fixed grid: when the schedule was added, or the first occurrence of a missed range. */
  anchor: number;
}

/** What an event timing can inspect to decide whether its event has happened. */
interface EventFacts {
  now: number;
  machine: Machine;
  /** The boot during which the schedule's occurrences were last accounted for. */
  accountedBoot: string;
}

interface TimingText {
  /** The normal form, which is stored. Parsing it again gives the same timing. */
  expression: string;
  /** Such as "Every day at 02:30". */
  describe: () => string;
  warnings: string[];
}

/** Its occurrences are known in advance, so an active schedule has a next time. */
interface CalendarTiming extends TimingText {
  calendar: (basis: CalendarBasis) => Calendar;
  /** It names local times of day. After a change of zone, each still runs once on each date. */
  hasFixedWallTimes: boolean;
  eventAt?: never;
}

/** It has no next time. The ticker checks it at every tick. */
interface EventTiming extends TimingText {
  /** When the event happened, or null if it has not since the schedule was last accounted for. Never after `now`. */
  eventAt: (facts: EventFacts) => number | null;
  calendar?: never;
  hasFixedWallTimes?: never;
}

/** When a schedule is due. Users write it in the operand, file key or field named `cron`. */
export type Timing = CalendarTiming | EventTiming;

export interface TimingKind {
  /** The first word of its expressions, in lower case, such as `@reboot`. */
  keyword: string;
  /** Completes "… is not a usable". */
  noun: string;
  /** How to write a valid one. */
  hint: string;
  /** Gets trimmed text with single spaces. Throws an error whose message is the cause, as a clause. */
  parse: (text: string) => Timing;
}
