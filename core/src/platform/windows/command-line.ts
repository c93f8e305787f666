import type { Variables } from '../base/platform.ts';

/** Quotes a word as the C runtime reads it: a backslash is plain unless a quote follows. */
function quote(word: string): string {
  if (/^[^\s"]+$/.test(word)) return word;
  return `"${word.replace(/(?<!\\)(\\*)("|$)/g, (_, slashes: string, end: string) => slashes + slashes + (end && '\\"'))}"`;
}

/** The one string that a Windows program gets in place of a list of arguments. */
export function joinCommandLine(program: string, args: string[], isVerbatim: boolean): string {
  return [quote(program), ...(isVerbatim ? args : args.map(quote))].join(' ');
}

/** Names ignore case, so of two spellings the later wins. */
export function readVariable(env: Variables, name: string): string | undefined {
  return Object.entries(env).findLast(([each]) => each.toUpperCase() === name.toUpperCase())?.[1];
}

/** Holds each name once, as `readVariable` reads it. Windows wants it sorted. */
export function toEnvironmentBlock(env: Variables): string {
  const entries = new Map(
    Object.entries(env).map(([name, value]) => [name.toUpperCase(), `${name}=${value}`]),
  );
  const sorted = [...entries.keys()].sort().map((name) => `${entries.get(name)}\0`);
  return `${sorted.join('') || '\0'}\0`;
}
