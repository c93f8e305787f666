/** The ways in which the engine words advice for the command line, each with what is left of it. */
const ADVICE: [pattern: RegExp, rest: string][] = [
  // "Pick another name, or change it with: lull schedule edit a"
  [/, (?:or|then) [^.?:\n]*: lull [a-z].*$/gm, '.'],
  // "To list them: lull jobs"
  [/(?<=^|[.?] )[^.?:\n]*: lull [a-z].*$/gm, ''],
  // "For details, run lull show 2."
  [/ For details, run lull [a-z \d]+\./g, ''],
  // "Move it aside, or pick another data folder with --home."
  [/, or [^.?:\n]* with --[a-z-]+\./g, '.'],
];

/** An engine's hint without its advice to run a CLI command or give a flag. Null if it has no other. */
export function withoutCommands(hint: string | null): string | null {
  return ADVICE.reduce((text, [pattern, rest]) => text.replace(pattern, rest), hint ?? '').trim() || null;
}

/** The same for a problem, a warning or a line of the log, which has its hint at its end. */
export const forConsole = (message: string): string => withoutCommands(message) ?? message;
