import { CAUSE_WORDS, formatPeriod } from '@lull/core/internal/contract';
import type { AbsenceCause } from '@lull/core/internal/contract';
import { Moon, Power, Zap } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNow } from '../../ui/time.tsx';
import type { Band, Geometry } from './geometry.ts';

export const BAND_LOOKS: Record<AbsenceCause, { icon: LucideIcon; style: string }> = {
  asleep: { icon: Moon, style: 'text-night' },
  stopped: { icon: Power, style: 'text-muted [--hatch:45deg]' },
  crashed: { icon: Zap, style: 'text-danger [--hatch:45deg]' },
};

const TICK_HALF_PX = 18;
const NOW_ROOM_PX = 40;

function BandView({ band: { absence, x, width, label }, now }: { band: Band; now: number }): ReactNode {
  const { icon: Icon, style } = BAND_LOOKS[absence.cause];
  const description = `${CAUSE_WORDS[absence.cause]}, ${formatPeriod(absence.from, absence.to, now)}`;
  return (
    <div title={description} className={style}>
      <div
        role="img"
        aria-label={description}
        style={{ left: x, width }}
        className="hatched absolute top-12 bottom-0 border-t-2 border-current/55"
      />
      {label && (
        <span
          style={{ left: label.x, width: label.width }}
          className="absolute top-7 flex items-center justify-center gap-1 bg-surface text-small font-medium whitespace-nowrap"
        >
          <Icon className="size-3!" />
          {label.text}
        </span>
      )}
    </div>
  );
}

interface Props {
  geometry: Geometry;
  recordedFrom: string | null;
}

/** What all lanes share: the axis, the absence bands and the line at the current time. */
export function Backdrop({ geometry: { xOf, width, ticks, bands }, recordedFrom }: Props): ReactNode {
  const now = useNow();
  const nowX = xOf(now);
  const unrecorded = recordedFrom === null ? 0 : xOf(recordedFrom);
  const isClear = (x: number): boolean =>
    Math.abs(x - nowX) > NOW_ROOM_PX && x > TICK_HALF_PX && x < width - TICK_HALF_PX;
  const firstLabel = Math.min(unrecorded, ...bands.map(({ label }) => label?.x ?? width));
  return (
    <>
      <div
        style={{ left: nowX }}
        className="absolute top-12 right-0 bottom-0 bg-linear-to-r from-active/6 to-transparent"
      />
      {ticks.map(({ x, text, isDay }) => (
        <div key={x} aria-hidden style={{ left: x }} className="absolute inset-y-0">
          <span
            className={`absolute top-1 -translate-x-1/2 text-small whitespace-nowrap tabular-nums ${isDay ? 'font-medium' : 'text-muted'}`}
          >
            {isClear(x) && text}
          </span>
          <div className={`absolute top-12 bottom-0 w-px ${isDay ? 'bg-line' : 'bg-line/50'}`} />
        </div>
      ))}
      {firstLabel > 130 && (
        <span style={{ width: firstLabel - 10 }} className="absolute top-7 text-right text-small text-muted">
          No earlier record
        </span>
      )}
      {bands.map((band) => (
        <BandView key={`${band.absence.cause} ${band.absence.to}`} band={band} now={now} />
      ))}
      <div style={{ left: nowX }} className="absolute top-1 bottom-0">
        <div className="absolute top-11 bottom-0 w-px bg-active" />
        <div className="absolute top-4.5 -z-1 h-6.5 w-px bg-active" />
        <span className="absolute -translate-x-1/2 rounded-full bg-active px-1.75 text-small font-medium text-on-fill">
          now
        </span>
      </div>
    </>
  );
}
