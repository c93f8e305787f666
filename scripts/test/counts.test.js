import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../launcher/checkout.js';
import { failureLines, playwrightCounts, totalLine, vitestCounts } from './counts.js';

test('the last line totals both runners, and leaves out skipped tests', () => {
  const unit = vitestCounts({ numPassedTests: 40, numFailedTests: 2, numPendingTests: 5, testResults: [] });
  const endToEnd = playwrightCounts({ stats: { expected: 6, flaky: 1, unexpected: 1, skipped: 3 } });
  expect(totalLine([unit, endToEnd])).toBe('47 passed, 3 failed');
  expect(totalLine([])).toBe('0 passed, 0 failed');
});

test('the failed tests of both runners are named, with the start of their errors', () => {
  const assertionResults = [
    { status: 'passed', fullName: 'starts', failureMessages: [] },
    {
      status: 'failed',
      fullName: 'stops',
      failureMessages: ['Error: still up\n\n  at a\n  at b\n  at c\n  at d'],
    },
  ];
  const testResults = [
    { name: join(ROOT, 'engine.test.ts'), message: '', assertionResults },
    { name: join(ROOT, 'broken.test.ts'), message: 'Unexpected token', assertionResults: [] },
  ];
  const failed = { results: [{ error: { message: '\u001B[31mTimed out\u001B[39m' } }] };
  const specs = [
    { ok: true, file: 'tray.spec.ts', title: 'opens', tests: [] },
    { ok: false, file: 'tray.spec.ts', title: 'quits', tests: [failed] },
  ];
  expect(
    failureLines([
      vitestCounts({ testResults }),
      playwrightCounts({ stats: {}, suites: [{ suites: [{ specs }] }] }),
    ]),
  ).toEqual([
    'engine.test.ts: stops',
    '    Error: still up',
    '    at a',
    '    at b',
    '    at c',
    'broken.test.ts: the file itself',
    '    Unexpected token',
    'tray.spec.ts: quits',
    '    Timed out',
  ]);
});

test('past ten failures, the rest are counted', () => {
  const failures = Array.from({ length: 12 }, (_, index) => ({ file: 'a', title: `${index}`, message: '' }));
  expect(failureLines([{ failures }]).slice(-2)).toEqual(['a: 9', 'and 2 more']);
  expect(failureLines([{ failures: failures.slice(0, 10) }]).at(-1)).toBe('a: 9');
});
