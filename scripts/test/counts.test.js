import { expect, test } from 'vitest';
import { playwrightCounts, totalLine, vitestCounts } from './counts.js';

test('the last line totals both runners, and leaves out skipped tests', () => {
  const unit = vitestCounts({ numPassedTests: 40, numFailedTests: 2, numPendingTests: 5 });
  const endToEnd = playwrightCounts({ stats: { expected: 6, flaky: 1, unexpected: 1, skipped: 3 } });
  expect(totalLine([unit, endToEnd])).toBe('47 passed, 3 failed');
  expect(totalLine([])).toBe('0 passed, 0 failed');
});
