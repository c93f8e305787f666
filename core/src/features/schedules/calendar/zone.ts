import { didYouMean, isZone, LullError, offsetAt } from '../../../contract/index.ts';
import type { OffsetAt } from '../../../platform/zones/posix-rule.ts';
import { readSystemZone } from '../../../platform/zones/system-zones.ts';

export const DAY_S = 86_400;

/** A period within one UTC day, in epoch seconds, during which a zone's offset does not change. */
export interface OffsetSpan {
  from: number;
  until: number;
  offset: number;
}

/** A time zone's offsets, by the system's rules, or by those of `Intl` where the system has none. */
export class Zone {
  static readonly #known = new Map<string, Zone>();
  static #rules: string | undefined;
  readonly #name: string;
  readonly #offset: OffsetAt;
  readonly #days = new Map<number, OffsetSpan[]>();

  static named(name: string): Zone {
    const zone = Zone.#known.get(name) ?? new Zone(name);
    Zone.#known.set(name, zone);
    return zone;
  }

  /** Reads each zone again if the system's rules are not those of the last call. */
  static followRules(stamp: string): void {
    if (stamp !== Zone.#rules) Zone.#known.clear();
    Zone.#rules = stamp;
  }

  private constructor(name: string) {
    if (!isZone(name)) {
      const names = Intl.supportedValuesOf('timeZone');
      const city = names.find((known) =>
        known.toLowerCase().endsWith(`/${name.toLowerCase().replaceAll(' ', '_')}`),
      );
      const hint = `${didYouMean(city ?? name, names)}Use a name such as Europe/Paris or UTC.`;
      throw new LullError('invalid', `"${name}" is not a time zone.`, hint);
    }
    this.#name = name;
    // `Intl` accepts a name in any case, and its own spelling may be an older name that the system lacks.
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    const system = readSystemZone(name) ?? readSystemZone(timeZone);
    this.#offset = system ?? ((second) => this.#builtInOffset(second));
  }

  spanAt(second: number): OffsetSpan {
    const day = Math.floor(second / DAY_S);
    const spans = this.#days.get(day) ?? this.#findSpans(day * DAY_S, (day + 1) * DAY_S);
    this.#days.set(day, spans);
    return spans.find(({ until }) => second < until) ?? { from: second, until: second + 1, offset: 0 };
  }

  offsetMs(instant: number): number {
    return this.spanAt(Math.floor(instant / 1000)).offset * 1000;
  }

  /** The first day within a year of `now` on which `Intl`, which formats times, has another offset than the system. */
  firstDisagreement(now: number): number | null {
    for (let day = 0; day <= 365; day += 1) {
      const second = Math.floor(now / 1000) + day * DAY_S;
      if (this.#offset(second) !== this.#builtInOffset(second)) return second * 1000;
    }
    return null;
  }

  #builtInOffset(second: number): number {
    return offsetAt(second * 1000, this.#name) / 1000;
  }

  /** No zone changes its offset and changes it back within a day, so equal offsets at both ends mean no change. */
  #findSpans(from: number, until: number): OffsetSpan[] {
    const offset = this.#offset(from);
    if (this.#offset(until - 1) === offset) return [{ from, until, offset }];
    let [same, changed] = [from, until - 1];
    while (changed - same > 1) {
      const middle = Math.floor((same + changed) / 2);
      if (this.#offset(middle) === offset) same = middle;
      else changed = middle;
    }
    return [{ from, until: changed, offset }, ...this.#findSpans(changed, until)];
  }
}
