import { formatDuration, SECOND, type Progress } from '../contract/index.ts';

/** ffmpeg never says how long its input is. ffprobe does, as `duration=12.5` or `duration=N/A`. */
const DURATION = /^duration=(?:(\d{1,9}(?:\.\d+)?)|N\/A)\r?\n/;
/** A line that has no end yet may have only some of its digits. Before the first frame it is negative, or N/A. */
const WRITTEN = /^out_time_us=(?:(\d{1,15})|-\d+|N\/A)\r?\n/gm;

const inWords = (seconds: number): string =>
  seconds < 1 ? '0s' : formatDuration(Math.floor(seconds) * SECOND);

/** Reads what `ffmpeg -progress` writes, from the start and the end of a file. Null if it holds something else. */
export function parseFfmpegProgress(start: string, end: string): Progress | null {
  const duration = DURATION.exec(start);
  const written = [...end.matchAll(WRITTEN)].at(-1);
  if (!duration && !written) return null;
  const total = Number(duration?.[1] ?? 0);
  const seconds = Number(written?.[1] ?? 0) / 1e6;
  if (total === 0) return { done: Math.floor(seconds), note: 'seconds written' };
  const done = Math.min(seconds, total);
  return {
    done: Math.floor((done / total) * 1000) / 10,
    total: 100,
    unit: 'percent',
    note: total < 1 ? undefined : `${inWords(done)} of ${inWords(total)}`,
  };
}
