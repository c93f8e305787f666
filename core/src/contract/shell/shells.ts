export const SHELL_OPTIONS = ['pipefail', 'errexit'] as const;
export type ShellOption = (typeof SHELL_OPTIONS)[number];

/** The name of a shell's program, without its folder, version and extension. */
export function shellName(shell: string): string {
  return shell.replace(/^.*[\\/]/, '').replace(/[-\d.]*(\.exe)?$/i, '');
}

/** Whether this is `sh` or `dash`, whose features depend on the system. No shell means `/bin/sh`. */
export function isPlainShell(shell = 'sh'): boolean {
  return /^(sh|dash)$/.test(shellName(shell));
}

/** Whether Lull can turn an option on for this shell. It goes by the name, since running it could hang. */
export function takesShellOptions(shell: string | undefined): boolean {
  return isPlainShell(shell) || /^(ash|bash|ksh|mksh|yash|zsh)$/.test(shellName(shell ?? ''));
}

export const describeFallbackShell = (shell: string): string =>
  `${shell}, since this system's sh has no pipefail`;
