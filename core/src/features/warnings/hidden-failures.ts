import {
  codeOfLine,
  formatCommand,
  optionsForLine,
  precedesScript,
  takesShellOptions,
} from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import type { SpecCheck } from './check.ts';

const PIPELINE =
  'Only the last part of a pipeline counts, so the job can succeed though an earlier part failed.';
const COMMANDS =
  'Only the last command counts, so the job goes on after an earlier one fails, and can succeed.';
const AND_LIST =
  'A failure before && does not end the line, even with errexit, so the job can still succeed. Put each command on a line of its own, or end that line with: || exit';

/** A list that starts with a test is a condition, and is meant to go on. */
function hasUncheckedList(line: string): boolean {
  const lists = codeOfLine(line)
    .replace(/(&&|\|\|?|\\)\s*\n/g, '$1 ')
    .split(/[\n;]/)
    .filter((list) => list.trim() !== '');
  const isCondition = /^\s*((then|do|else)\s+)?(if|elif|while|until|test|\[\[?|!)\s|\|\|/;
  return lists.slice(0, -1).some((list) => list.includes('&&') && !isCondition.test(list));
}

/** The script of a command such as `sh -c SCRIPT`, which the job's own options do not reach. */
function innerScriptWarnings(words: string[]): string[] {
  const at = words.findIndex(
    (word, index) => /[|\n]/.test(word) && precedesScript(`${formatCommand(words.slice(0, index))} `),
  );
  const wanted = optionsForLine(words[at] ?? '');
  const flags = ` ${words.slice(0, at).join(' ')}`;
  return [
    wanted.pipefail && !flags.includes(' pipefail') && `${PIPELINE} Run the script with: bash -o pipefail -c`,
    wanted.errexit && !/ (-[a-z]*e|errexit)/.test(flags) && `${COMMANDS} Start the script with: set -e`,
  ].filter((warning) => warning !== false);
}

/** An option that is turned off, rather than left out, gets no warning. */
export const hiddenFailures: SpecCheck = ({ command, shell, pipefail, errexit }, { set }) => {
  if (typeof command !== 'string') return innerScriptWarnings(command ?? []);
  if (shell === undefined ? !platform.probePlainShell : !takesShellOptions(shell)) return [];
  const wanted = optionsForLine(command);
  return [
    wanted.pipefail && pipefail === undefined && `${PIPELINE} To fail it then, ${set('pipefail')}.`,
    wanted.errexit && errexit === undefined && `${COMMANDS} To stop at the first failure, ${set('errexit')}.`,
    errexit === true && hasUncheckedList(command) && AND_LIST,
  ].filter((warning) => warning !== false);
};
