import {
  findShellSyntaxError,
  isPlainShell,
  shellName,
  type Input,
  type JobSpec,
  type LineMessage,
  type Output,
} from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { findBashSyntax } from '../../tasks/command/bash-syntax.ts';
import { fallbackShellOf } from '../../tasks/command/shell-options.ts';
import type { SpecCheck } from './check.ts';

/** Other shells have other grammars. */
function syntaxErrorOf({ command, shell }: JobSpec): LineMessage | null {
  const isKnown =
    shell === undefined
      ? platform.probePlainShell !== undefined
      : isPlainShell(shell) || shellName(shell) === 'bash';
  return typeof command === 'string' && isKnown ? findShellSyntaxError(command) : null;
}

export const syntaxError: SpecCheck = (spec) => {
  const found = syntaxErrorOf(spec);
  if (!found) return [];
  const place = String(spec.command).trim().includes('\n')
    ? `line ${found.line} of the command`
    : 'the command';
  return [`The shell will refuse ${place}. ${found.message}`];
};

/** Syntax that works in the user's terminal, and means something else to dash. */
export const bashSyntax: SpecCheck = (spec, { set }) =>
  findBashSyntax(spec).map(({ message }) => `${message} To run the line in bash, ${set('shell', 'bash')}.`);

export function checkShellLine({ text, shell, pipefail }: Input<'shell.check'>): Output<'shell.check'> {
  const spec = { command: text, shell, pipefail };
  const found = syntaxErrorOf(spec);
  const [program = ''] = platform.shellCommand('', fallbackShellOf(spec) ?? shell, {});
  return {
    shell: program,
    problems: found ? [found] : [],
    warnings: findBashSyntax(spec).map(({ line, message }) => ({
      line,
      message: `${message} It needs bash.`,
    })),
  };
}
