import { expect, test } from 'vitest';
import { toIso } from '../format/time.ts';
import { summarizeReceipt } from './receipt-wording.ts';
import type { Receipt, ReceiptKind } from './receipts.ts';

function summarize(...waits: [ReceiptKind, number][]) {
  let at = 0;
  const spans = waits.map(([kind, ms]) => ({
    kind,
    ms,
    waitedFor: null,
    from: toIso(at),
    to: toIso((at += ms)),
  }));
  return summarizeReceipt({ spans, startedAt: toIso(at), lateMs: at, totalMs: at, open: false } as Receipt);
}

test('the sentence says "then" only of causes that came one after the other', () => {
  expect(summarize(['slot', 21_000], ['off', 17_000])).toBe(
    'Started 38s late: it waited 21s for a slot, then Lull was off for 17s.',
  );
  expect(summarize(['slot', 1000], ['off', 17_000], ['slot', 20_000])).toBe(
    'Started 38s late: it waited 21s for a slot, and Lull was off for 17s.',
  );
});

test('a few milliseconds do not make the cause seem a second short', () => {
  expect(summarize(['lock', 17_977], ['overhead', 60])).toBe('Started 18s late: it waited 18s for a lock.');
});
