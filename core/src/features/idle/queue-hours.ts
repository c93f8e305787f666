import {
  DAY,
  formatTimeOfDay,
  MINUTE,
  parseHours,
  readWallClock,
  WEEKDAYS,
  zoneMark,
} from '../../contract/index.ts';
import { hoursOf, NO_HOURS, type QueueRow } from '../../queue/queue-row.ts';
import type { FeatureRuntime } from '../feature.ts';
import { Zone } from '../schedules/calendar/zone.ts';
import type { Hold } from './holds.ts';
import { findEdge, type HoursEdge } from './hours-edges.ts';

const ALWAYS_OPEN: HoursEdge = { isOpen: true, changesAt: null };

/** `opensAt` is null within the hours, and `closesAt` if they never close. */
type NextTimes = Record<'opensAt' | 'closesAt', number | null>;

/** Says whether each queue is within its hours, in the machine's zone as it is now. */
export class QueueHours {
  readonly #runtime: FeatureRuntime;
  /** Each claim asks, so an answer is kept until its edge. */
  readonly #known = new Map<string, { hours: string; zone: Zone; from: number; edge: HoursEdge }>();

  constructor(runtime: FeatureRuntime) {
    this.#runtime = runtime;
  }

  edgeOf(queue: QueueRow, now: number): HoursEdge {
    const { name, hours } = queue;
    if (hours === NO_HOURS) return ALWAYS_OPEN;
    const zone = this.#zone();
    const known = this.#known.get(name);
    const isCurrent = known && known.from <= now && now < (known.edge.changesAt ?? Infinity);
    if (isCurrent && known.hours === hours && known.zone === zone) return known.edge;
    const edge = findEdge(hoursOf(queue).map(parseHours), zone, now);
    this.#known.set(name, { hours, zone, from: now, edge });
    return edge;
  }

  nextTimes(queue: QueueRow, now: number): NextTimes {
    return this.nextTimesOf(hoursOf(queue), now);
  }

  nextTimesOf(hours: string[], now: number): NextTimes {
    if (hours.length === 0) return { opensAt: null, closesAt: null };
    const [ranges, zone] = [hours.map(parseHours), this.#zone()];
    const { isOpen, changesAt } = findEdge(ranges, zone, now);
    if (isOpen || changesAt === null) return { opensAt: null, closesAt: changesAt };
    return { opensAt: changesAt, closesAt: findEdge(ranges, zone, changesAt).changesAt };
  }

  /** Null within the hours. A manual queue runs only in a drain, which overrides them. */
  holdOf(queue: QueueRow, now: number): Hold | null {
    const { isOpen, changesAt } = this.edgeOf(queue, now);
    if (isOpen || queue.when === 'manual') return null;
    const when = changesAt === null ? '' : ` ${this.#describe(changesAt, now)}`;
    return { type: 'closed', words: `the hours of "${queue.name}" to open${when}` };
  }

  #zone(): Zone {
    return Zone.named(this.#runtime.machine.zone());
  }

  /** "at 22:00" today, and otherwise "on Monday at 19:00" or, a week ahead, "on 2027-03-08 at 19:00". */
  #describe(at: number, now: number): string {
    const zone = this.#zone();
    const [wall, wallNow] = [at + zone.offsetMs(at), now + zone.offsetMs(now)];
    const name = this.#runtime.machine.zone();
    const time = `at ${formatTimeOfDay(Math.floor((wall % DAY) / MINUTE))}${readWallClock(at, name).pass}${zoneMark(name)}`;
    const days = Math.floor(wall / DAY) - Math.floor(wallNow / DAY);
    if (days <= 0) return time;
    const date = new Date(wall);
    return `on ${days < 7 ? WEEKDAYS[(date.getUTCDay() + 6) % 7] : date.toISOString().slice(0, 10)} ${time}`;
  }
}
