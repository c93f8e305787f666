import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { ROOT } from '../launcher/checkout.js';

/** @typedef {{ passed: number, failed: number, failures: Failure[] }} Counts */
/** @typedef {{ file: string, title: string, message: string }} Failure */

/** @typedef {{ status: string, fullName: string, failureMessages: string[] }} VitestTest */
/** @typedef {{ name: string, status: string, message: string, assertionResults: VitestTest[] }} VitestFile */

/** @typedef {{ results: { error?: { message?: string } }[] }} PlaywrightTest */
/** @typedef {{ ok: boolean, file: string, title: string, tests: PlaywrightTest[] }} PlaywrightSpec */
/** @typedef {{ specs?: PlaywrightSpec[], suites?: PlaywrightSuite[] }} PlaywrightSuite */

const MAX_FAILURES_LISTED = 10;
const MAX_MESSAGE_LINES = 4;

/**
 * @param {{ numPassedTests: number, numFailedTests: number, testResults: VitestFile[] }} report vitest's JSON report.
 * @returns {Counts}
 */
export function vitestCounts(report) {
  const failures = report.testResults.flatMap(({ name, message, assertionResults }) => {
    const file = relative(ROOT, name);
    const tests = assertionResults
      .filter(({ status }) => status === 'failed')
      .map((test) => ({ file, title: test.fullName, message: test.failureMessages[0] ?? '' }));
    return message ? [{ file, title: 'the file itself', message }, ...tests] : tests;
  });
  return { passed: report.numPassedTests, failed: report.numFailedTests, failures };
}

/**
 * @param {PlaywrightSuite & { stats: { expected: number, flaky: number, unexpected: number } }} report Playwright's JSON report.
 * @returns {Counts}
 */
export function playwrightCounts(report) {
  const { stats } = report;
  const failures = specsOf(report)
    .filter(({ ok }) => !ok)
    .map(({ file, title, tests }) => ({
      file,
      title,
      message: tests[0]?.results.at(-1)?.error?.message ?? '',
    }));
  return { passed: stats.expected + stats.flaky, failed: stats.unexpected, failures };
}

/**
 * @param {PlaywrightSuite} suite
 * @returns {PlaywrightSpec[]}
 */
function specsOf({ specs = [], suites = [] }) {
  return [...specs, ...suites.flatMap(specsOf)];
}

/**
 * Names the failed tests again. A runner's own report can be thousands of lines up, in a log that shows only its end.
 *
 * @param {Counts[]} counts
 */
export function failureLines(counts) {
  const failures = counts.flatMap((each) => each.failures);
  const lines = failures.slice(0, MAX_FAILURES_LISTED).flatMap(({ file, title, message }) => [
    `${file}: ${title}`,
    ...stripVTControlCharacters(message)
      .split('\n')
      .filter((line) => line.trim() !== '')
      .slice(0, MAX_MESSAGE_LINES)
      .map((line) => `    ${line.trim()}`),
  ]);
  const more = failures.length - MAX_FAILURES_LISTED;
  return more > 0 ? [...lines, `and ${more} more`] : lines;
}

/** @param {Counts[]} counts */
export function totalLine(counts) {
  const sum = (/** @type {'passed' | 'failed'} */ key) =>
    counts.reduce((total, each) => total + each[key], 0);
  return `${sum('passed')} passed, ${sum('failed')} failed`;
}
