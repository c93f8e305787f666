import type { Variables } from '../base/platform.ts';

const FLAGS = ['/d', '/s', '/c'];

/** cmd.exe strips the outer quotes, and takes the rest of the line as typed. */
export function cmdCommand(line: string, env: Variables): string[] {
  return [env.ComSpec ?? 'cmd.exe', ...FLAGS, `"${line}"`];
}

export function isForCmd(args: string[]): boolean {
  return args.length === FLAGS.length + 1 && FLAGS.every((flag, index) => args[index] === flag);
}

/** cmd.exe expands a variable before it parses the line, so outside quotes a space or & in the value would be syntax. */
export function referToVariable(name: string, inDoubleQuotes: boolean): string {
  return inDoubleQuotes ? `%${name}%` : `"%${name}%"`;
}
