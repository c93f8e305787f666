import { DAY, formatDuration } from '@lull/core/internal/contract';
import type { Absence, AbsenceCause, Timeline } from '@lull/core/internal/contract';
import { scaleTime } from 'd3-scale';
import { formatTick } from '../ui/calendar.ts';

export const BAND_WORDS: Record<AbsenceCause, string> = {
  asleep: 'Asleep',
  stopped: 'Lull off',
  crashed: 'Crashed',
};

const MIN_BAND_PX = 2;
const TICK_SPACING_PX = 76;
const LETTER_PX = 6.4;
const LABEL_ICON_PX = 26;

export interface Band {
  absence: Absence;
  x: number;
  width: number;
  /** Null where a longer absence needs the room. */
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
    const text = `${BAND_WORDS[cause]} ${formatDuration(Date.parse(to) - Date.parse(from))}`;
    const width = text.length * LETTER_PX + LABEL_ICON_PX;
    const x = Math.max(0, Math.min(plotWidth - width, band.x + band.width / 2 - width / 2));
    if (taken.some((other) => x < other.x + other.width && other.x < x + width)) continue;
    band.label = { text, x, width };
    taken.push(band.label);
  }
}

export function measure(
  { from, to, absences }: Pick<Timeline, 'from' | 'to' | 'absences'>,
  width: number,
): Geometry {
  const scale = scaleTime([new Date(from), new Date(to)], [0, width]).clamp(true);
  const xOf = (time: string | number): number => scale(new Date(time));
  const ofWeeks = Date.parse(to) - Date.parse(from) > 14 * DAY;
  const ticks = scale
    .ticks(Math.max(2, Math.floor(width / TICK_SPACING_PX)))
    .map((date) => ({
      x: scale(date),
      text: formatTick(date.getTime(), ofWeeks),
      isDay: date.getHours() + date.getMinutes() === 0,
    }))
    // Every second day starts over with each month, which puts the 31st right beside the 1st.
    .filter(({ x }, index, all) => (all[index + 1]?.x ?? Infinity) - x > 40);
  const bands = absences.map((absence): Band => {
    const x = xOf(absence.from);
    return { absence, x, width: Math.max(MIN_BAND_PX, xOf(absence.to) - x), label: null };
  });
  labelBands(bands, width);
  return { width, xOf, ticks, bands };
}

/** As many as leave each mark room. It moves in steps, so that dragging an edge asks the engine seldom. */
export function bucketsFor(width: number): number {
  return Math.max(20, Math.min(240, Math.floor(width / 90) * 10));
}
