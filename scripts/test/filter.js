import { parseArgs } from 'node:util';
import { SetupError } from '../launcher/messages.js';

/**
 * @typedef {object} Filter
 * @property {string[]} paths A test file is chosen if its path contains one of these. With none, all are.
 * @property {string | undefined} name A regular expression for the names of the tests to run.
 */

/**
 * @param {string[]} args
 * @returns {Filter}
 */
export function parseFilter(args) {
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: { name: { type: 'string', short: 't' } },
    });
    if (values.name !== undefined) RegExp(values.name);
    return { paths: positionals, name: values.name };
  } catch (error) {
    throw new SetupError(
      `${String(error)}\nUsage: npm test -- [PART_OF_A_PATH…] [-t PATTERN_OF_A_TEST_NAME]`,
    );
  }
}

/** @param {Filter} filter */
export function isFiltered({ paths, name }) {
  return paths.length > 0 || name !== undefined;
}

/**
 * Matches as vitest does: anywhere in the path, and in either case.
 *
 * @param {Filter} filter
 * @param {string} file Relative to the checkout, with forward slashes.
 */
export function matchesFile({ paths }, file) {
  const parts = paths.map((path) => path.replaceAll('\\', '/').replace(/^\.\//, '').toLowerCase());
  return parts.length === 0 || parts.some((part) => file.toLowerCase().includes(part));
}

/** @param {Filter} filter */
export function noMatchMessage({ paths, name }) {
  const conditions = [
    ...(paths.length > 0 ? [`a path that contains ${paths.map((path) => `"${path}"`).join(' or ')}`] : []),
    ...(name === undefined ? [] : [`a name that matches "${name}"`]),
  ];
  if (conditions.length === 0) return 'No test ran.';
  const advice = name === undefined ? ' To choose tests by name, use -t NAME.' : '';
  return `No test ran: none has ${conditions.join(' and ')}, or all that do are skipped.${advice}`;
}
