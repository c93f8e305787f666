import {
  describeReceiptPart,
  formatDuration,
  formatTime,
  sumReceiptParts,
  type Receipt,
} from '../../contract/index.ts';
import { colourise, printable, table } from './printing.ts';

const BAR_WIDTH = 20;

/** The sentence, and a line for each cause with its share of the whole. Empty for a job that has not been due. */
export function receiptText({ spans, totalMs, summary, dueAt }: Receipt, zone: string | null): string {
  if (spans.length === 0) return '';
  const lines = table(sumReceiptParts(spans), [
    { title: '', cell: ({ ms }) => `  ${formatDuration(ms)}`, align: 'right' },
    { title: '', cell: ({ ms }) => '█'.repeat(Math.round((BAR_WIDTH * ms) / totalMs)) || '▏' },
    { title: '', cell: describeReceiptPart, shrinks: true },
  ]);
  const title = `RECEIPT: ${formatDuration(totalMs)} from ${formatTime(dueAt, zone)}`;
  return [colourise({ text: '', colour: 'dim' }, title), `  ${printable(summary)}`, lines].join('\n');
}
