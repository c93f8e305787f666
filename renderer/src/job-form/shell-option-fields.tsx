import { JOB_OPTIONS, SHELL_OPTIONS } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Checkbox } from '../ui/fields.tsx';
import type { Bind } from '../ui/form.tsx';
import { readShellOptions } from './shell-option-draft.ts';
import type { SpecDraft } from './spec-draft.ts';

/** A checkbox for each shell option that is on, or that matters to the command. */
export function ShellOptionFields({ draft, bind }: { draft: SpecDraft; bind: Bind<SpecDraft> }): ReactNode {
  const { values, wanted } = readShellOptions(draft);
  const shown = SHELL_OPTIONS.filter((option) => wanted[option] || draft[option] !== '');
  // The row keeps its height when it is empty, so that the fields below do not move as the command is typed.
  return (
    <div className="-mt-1 flex min-h-5 flex-wrap gap-x-5 gap-y-1">
      {shown.map((option) => (
        <Checkbox
          key={option}
          label={JOB_OPTIONS[option].label}
          value={values[option] === true}
          onChange={(on) => bind[option].onChange(String(on))}
        />
      ))}
    </div>
  );
}
