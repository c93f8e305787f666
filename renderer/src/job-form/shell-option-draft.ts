import { optionsForLine, SHELL_OPTIONS, takesShellOptions } from '@lull/core/internal/contract';
import type { ShellOption } from '@lull/core/internal/contract';

export interface ShellDraft extends Record<ShellOption | 'command' | 'shell', string> {
  /** The command that the form opened with. */
  openedCommand: string;
}

/**
 * An option that the user has not touched is on once the command newly needs it. A saved pipeline keeps its
 * behaviour, since an edit of something else must not make its job fail.
 */
export function readShellOptions(draft: ShellDraft): {
  values: Partial<Record<ShellOption, boolean>>;
  wanted: Record<ShellOption, boolean>;
} {
  const shell = draft.shell.trim();
  const takesOptions = shell ? takesShellOptions(shell) : navigator.platform !== 'Win32';
  const [wanted, before] = [
    optionsForLine(takesOptions ? draft.command : ''),
    optionsForLine(draft.openedCommand),
  ];
  const entries = SHELL_OPTIONS.flatMap((option) => {
    if (draft[option] !== '') return [[option, draft[option] === 'true'] as const];
    return wanted[option] && !before[option] ? [[option, true] as const] : [];
  });
  return { values: Object.fromEntries(entries), wanted };
}
