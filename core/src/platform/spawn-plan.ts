import type { Invocation, Spawn } from './base/platform.ts';
import { platform } from './current.ts';

/** What to give `spawn` so that a program starts in `cwd`. If `isIndirect`, only the child touches that folder. */
export function planSpawn(
  [program, args]: Invocation,
  cwd: string,
  isIndirect = false,
): { program: string; args: string[]; cwd: string } {
  if (!isIndirect || !platform.startIndirectly) return { program, args, cwd };
  const [shell, shellArgs] = platform.startIndirectly(cwd, program, args);
  return { program: shell, args: shellArgs, cwd: '/' };
}

/** As `planSpawn`, for a shell line that the engine runs itself. */
export function planShellSpawn({ program, args, cwd, env }: Spawn, isIndirect = false): Spawn {
  const spawn = { ...planSpawn([program, args], cwd, isIndirect), env };
  return platform.adaptShellSpawn?.(spawn) ?? spawn;
}
