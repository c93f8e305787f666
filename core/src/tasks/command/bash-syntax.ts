import { codeOfLine, isPlainShell, lineAt, type LineMessage } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { fallbackShellOf, type ShellJob } from './shell-options.ts';

const COMMAND = String.raw`(?<=(?:^|[\n;&|({!\`]|\b(?:if|then|elif|else|while|until|do)\s)[ \t]{0,80})`;
const asCommand = (pattern: string): RegExp => new RegExp(`${COMMAND}(?:${pattern})`);

const UNKNOWN = 'is an unknown command';

/** Each pattern is matched against a line's code, and comes with what dash makes of it. */
const BASH_ONLY: [pattern: RegExp, effect: string][] = [
  [/(?<![&>])&>>?/, 'starts the command in the background, so the job ends at once and ignores its result'],
  [asCommand(String.raw`\[\[(?=\s)`), `${UNKNOWN}, so the test is always false`],
  [asCommand(String.raw`\(\((?='+\)\))`), 'runs a command, and does no arithmetic'],
  [
    asCommand(String.raw`(?:source|declare|typeset|let|pushd|popd|shopt|mapfile|readarray|disown)(?=\s)`),
    UNKNOWN,
  ],
  [/(?<=(?:\[|\btest)\s[^\n;&|\]]{1,200}\s)==(?=\s)/, 'is an error, so the test is always false'],
  [/(?<![${])\{(?:[^\s{},;]{0,200}(?:,[^\s{},;]{0,200}){1,50}|\w+\.\.\w+)\}/, 'is not expanded'],
  [/\$(?=')/, 'before a quote is kept, and no escape is read'],
  [asCommand(String.raw`echo -n?en?(?=\s)`), 'prints the option as text'],
  [/\$\{?(?:RANDOM|SECONDS|E?UID|PIPESTATUS|BASH_SOURCE|OSTYPE|EPOCHSECONDS)\b\}?/, 'is empty'],
  [asCommand(String.raw`\w+\+=`), `${UNKNOWN}, and appends nothing`],
  [/<<<|[<>]\(|\|&|(?<=\w)=\(|>&(?=[ \t]*[a-z/.~])/, 'is a syntax error'],
  [/\$\{\w+(?:[/^,[]|:\d)[^{}]{0,200}\}/, 'is a syntax error'],
  [asCommand(String.raw`function(?=\s)`), 'is a syntax error'],
];
const SETS_PIPEFAIL = asCommand(String.raw`set[ \t][^\n;&|]{0,80}pipefail`);

/** What works in the user's terminal, and means something else to the plain shell that would run this line. */
export function findBashSyntax(job: ShellJob, patterns = BASH_ONLY): LineMessage[] {
  const { command, shell } = job;
  if (typeof command !== 'string' || !isPlainShell(shell)) return [];
  const code = codeOfLine(command);
  const at = (index: number, effect: string): LineMessage => ({
    line: lineAt(command, index),
    message: `In ${shell ?? '/bin/sh'}, ${effect}.`,
  });
  const found = patterns.flatMap(([pattern, effect]) => {
    const match = pattern.exec(code);
    return match
      ? [at(match.index, `${command.slice(match.index, match.index + match[0].length)} ${effect}`)]
      : [];
  });
  const setsPipefail = SETS_PIPEFAIL.exec(code);
  const plain =
    (found.length > 0 || setsPipefail) && !fallbackShellOf(job) && platform.probePlainShell?.(shell);
  if (!plain) return [];
  return [
    ...(plain.hasBashSyntax ? [] : found),
    ...(setsPipefail && !plain.hasPipefail ? [at(setsPipefail.index, 'setting pipefail is an error')] : []),
  ];
}

const UNKNOWN_COMMANDS = BASH_ONLY.filter(([, effect]) => effect.startsWith(UNKNOWN));

/** Why the line may end with exit code 127 though no program is missing. */
export function explainBashCommand(job: ShellJob): string | undefined {
  // This runs for each launch, and most lines are cleared without being parsed.
  if (!UNKNOWN_COMMANDS.some(([pattern]) => pattern.test(String(job.command)))) return undefined;
  const [found] = findBashSyntax(job, UNKNOWN_COMMANDS);
  return found && `${found.message} The line needs bash as its shell`;
}
