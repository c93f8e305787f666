import { DAY, formatDuration, formatTick, MINUTE } from '@lull/core/internal/contract';
import type { Absence, AbsenceCause, Timeline } from '@lull/core/internal/contract';
import { scaleTime } from 'd3-scale';
import type { ScaleTime } from 'd3-scale';

export const BAND_WORDS: Record<AbsenceCause, string> = {
  asleep: 'Asleep',
  stopped: 'Lull off',
  crashed: 'Crashed',
};

const MIN_BAND_PX = 2;
const MIN_TICK_GAP_PX = 54;
const LETTER_PX = 6.4;
const LABEL_ICON_PX = 26;

export interface Band {
  absence: Absence;
  x: number;
  width: number;
  /** Null for an absence of under a minute, and where a longer absence needs the room. */
  label: { text: string; x: number; width: number } | null;
}

export interface Geometry {
  width: number;
  xOf: (time: string | number) => number;
  ticks: { x: number; text: string; isDay: boolean }[];
  bands: Band[];
}

function labelBands(bands: Band[], plotWidth: number): void {
  const taken: NonNullable<Band['label']>[] = [];
  for (const band of bands.toSorted((a, b) => b.width - a.width)) {
    const { cause, from, to } = band.absence;
    const lastedMs = Date.parse(to) - Date.parse(from);
    if (lastedMs < MINUTE) continue;
    const text = `${BAND_WORDS[cause]} ${formatDuration(lastedMs - (lastedMs % MINUTE))}`;
    const width = text.length * LETTER_PX + LABEL_ICON_PX;
    const x = Math.max(0, Math.min(plotWidth - width, band.x + band.width / 2 - width / 2));
    if (taken.some((other) => x < other.x + other.width && other.x < x + width)) continue;
    band.label = { text, x, width };
    taken.push(band.label);
  }
}

/** d3 treats the tick count only as a hint, and its day steps restart each month, so ticks can be too close. */
function spacedTicks(scale: ScaleTime<number, number>, width: number): Date[] {
  const isSpaced = (tick: Date, index: number, all: Date[]): boolean => {
    const next = all[index + 1];
    return !next || scale(next) - scale(tick) >= MIN_TICK_GAP_PX;
  };
  for (let count = Math.floor(width / MIN_TICK_GAP_PX / 1.4); count > 0; count -= 1) {
    const ticks = scale.ticks(count);
    const spaced = ticks.filter(isSpaced);
    if (spaced.length >= ticks.length - 1) return spaced;
  }
  return [];
}

export function measure(
  { from, to, absences }: Pick<Timeline, 'from' | 'to' | 'absences'>,
  width: number,
): Geometry {
  const scale = scaleTime([new Date(from), new Date(to)], [0, width]).clamp(true);
  const xOf = (time: string | number): number => scale(new Date(time));
  const ofWeeks = Date.parse(to) - Date.parse(from) > 14 * DAY;
  const ticks = spacedTicks(scale, width).map((date) => ({
    x: scale(date),
    text: formatTick(date.getTime(), ofWeeks),
    isDay: date.getHours() + date.getMinutes() === 0,
  }));
  const bands = absences.map((absence): Band => {
    const x = xOf(absence.from);
    return { absence, x, width: Math.max(MIN_BAND_PX, xOf(absence.to) - x), label: null };
  });
  labelBands(bands, width);
  return { width, xOf, ticks, bands };
}

/** As many buckets as leave room for each mark. It changes in steps, so that resizing rarely refetches. */
export function bucketsFor(width: number): number {
  return Math.max(20, Math.min(240, Math.floor(width / 90) * 10));
}
