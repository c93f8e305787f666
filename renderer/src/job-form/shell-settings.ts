import type { ShellSettings } from '../editor/shell-field.tsx';
import type { Binding } from '../ui/form.tsx';
import { readShellOptions } from './shell-option-draft.ts';
import type { SpecDraft } from './spec-draft.ts';

/** Only a command chooses a shell, which its hooks then share. */
export function shellSettingsOf(draft: SpecDraft, shell: Binding<string>): ShellSettings {
  if (draft.kind !== 'command') return {};
  const { pipefail } = readShellOptions(draft).values;
  return { shell: draft.shell.trim() || undefined, pipefail, setShell: shell.onChange };
}
