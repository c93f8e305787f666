import {
  formatRelative,
  plural,
  toTextPattern,
  type MatchingLine,
  type MatchingRun,
} from '../../contract/index.ts';
import { colourise, printable } from './printing.ts';

/** One line of `lull search --json`. */
export type SearchHit = MatchingLine & Omit<MatchingRun, 'lines' | 'moreLines'>;

export function toSearchHits({ job, run, lines, moreLines: _more, ...facts }: MatchingRun): SearchHit[] {
  return lines.map((line) => ({ job, run, ...line, ...facts }));
}

const inColour = (colour: 'dim' | 'bold' | 'red', text: string): string => colourise({ text, colour }, text);

/** Words the results of a search as they come: a heading for each run, and then its lines. */
export class SearchText {
  readonly #pattern: RegExp;
  #lastRunId: number | undefined;

  constructor(wanted: string) {
    this.#pattern = toTextPattern(printable(wanted));
  }

  describe({ job, run, runId, name, state, startedAt, lines, moreLines }: MatchingRun): string {
    const about = `${state}, ${formatRelative(startedAt, Date.now())}`;
    const heading = `${inColour('bold', `Job ${job}, run ${run}: ${printable(name)}`)} (${about})`;
    // A run that goes on from the page before has had its heading.
    const start = runId === this.#lastRunId ? [] : this.#lastRunId === undefined ? [heading] : ['', heading];
    this.#lastRunId = runId;
    const found = lines.map(({ line, text }) => {
      const marked = printable(text).replace(this.#pattern, (match) => inColour('red', match));
      return `${inColour('dim', `${String(line ?? 'tail').padStart(6)}:`)} ${marked}`;
    });
    const more = moreLines > 0 ? [inColour('dim', `        and ${plural(moreLines, 'more line')}`)] : [];
    return `${[...start, ...found, ...more].join('\n')}\n`;
  }
}
