import { codeOfLine, isPlainShell } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { fallbackShellOf } from '../../tasks/command/shell-options.ts';
import type { SpecCheck } from './check.ts';

const COMMAND = String.raw`(?<=(?:^|[\n;&|({!\`]|\b(?:if|then|elif|else|while|until|do)\s)[ \t]{0,80})`;
const asCommand = (pattern: string): RegExp => new RegExp(`${COMMAND}(?:${pattern})`);

/** Each pattern is matched against a line's code, and comes with what dash makes of it. */
const BASH_ONLY: [pattern: RegExp, effect: string][] = [
  [/(?<![&>])&>>?/, 'starts the command in the background, so the job ends at once and ignores its result'],
  [asCommand(String.raw`\[\[(?=\s)`), 'is an unknown command, so the test is always false'],
  [asCommand(String.raw`\(\((?='+\)\))`), 'runs a command, and does no arithmetic'],
  [
    asCommand(String.raw`(?:source|declare|typeset|let|pushd|popd|shopt|mapfile|readarray|disown)(?=\s)`),
    'is an unknown command',
  ],
  [/(?<=(?:\[|\btest)\s[^\n;&|\]]{1,200}\s)==(?=\s)/, 'is an error, so the test is always false'],
  [/(?<![${])\{(?:[^\s{},;]{0,200}(?:,[^\s{},;]{0,200}){1,50}|\w+\.\.\w+)\}/, 'is not expanded'],
  [/\$(?=')/, 'before a quote is kept, and no escape is read'],
  [asCommand(String.raw`echo -n?en?(?=\s)`), 'prints the option as text'],
  [/\$\{?(?:RANDOM|SECONDS|E?UID|PIPESTATUS|BASH_SOURCE|OSTYPE|EPOCHSECONDS)\b\}?/, 'is empty'],
  [asCommand(String.raw`\w+\+=`), 'is an unknown command, and appends nothing'],
  [/<<<|[<>]\(|\|&|(?<=\w)=\(|>&(?=[ \t]*[a-z/.~])/, 'is a syntax error'],
  [/\$\{\w+(?:[/^,[]|:\d)[^{}]{0,200}\}/, 'is a syntax error'],
  [asCommand(String.raw`function(?=\s)`), 'is a syntax error'],
];
const SETS_PIPEFAIL = asCommand(String.raw`set[ \t][^\n;&|]{0,80}pipefail`);

/** Syntax that works in the user's terminal, and means something else to dash. */
export const bashSyntax: SpecCheck = (spec, { set }) => {
  const { command, shell } = spec;
  if (typeof command !== 'string' || !isPlainShell(shell)) return [];
  const code = codeOfLine(command);
  const found = BASH_ONLY.flatMap(([pattern, effect]) => {
    const match = pattern.exec(code);
    return match ? [`${command.slice(match.index, match.index + match[0].length)} ${effect}`] : [];
  });
  const setsPipefail = SETS_PIPEFAIL.test(code);
  const plain =
    (found.length > 0 || setsPipefail) && !fallbackShellOf(spec) && platform.probePlainShell?.(shell);
  if (!plain) return [];
  return [
    ...(plain.hasBashSyntax ? [] : found),
    ...(setsPipefail && !plain.hasPipefail ? ['setting pipefail is an error'] : []),
  ].map((effect) => `In ${shell ?? '/bin/sh'}, ${effect}. To run the line in bash, ${set('shell', 'bash')}.`);
};
