import { formatCommand, optionsForLine, precedesScript, takesShellOptions } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import type { SpecCheck } from './check.ts';

const PIPELINE =
  'Only the last part of a pipeline counts, so the job can succeed though an earlier part failed.';
const COMMANDS =
  'Only the last command counts, so the job goes on after an earlier one fails, and can succeed.';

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
  ].filter((warning) => warning !== false);
};
