import { createContext, use } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { Link } from '../ui/link.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { CodeField } from './code-field.tsx';
import type { CodeFieldProps } from './code-field.tsx';
import { shellWordsOf } from './base/shell-words.ts';
import type { ShellOwner, ShellUse } from './base/shell-words.ts';

// A quote is open for as long as its text is being typed, which is no mistake.
const CHECK_AFTER_MS = 500;

export interface ShellSettings extends ShellOwner {
  shell?: string | undefined;
  pipefail?: boolean | undefined;
  /** Given if the form can choose the shell. */
  setShell?: ((shell: string) => void) | undefined;
}

/** What the shell lines of one form share. */
export const ShellScope = createContext<ShellSettings>({});

interface Props extends Omit<CodeFieldProps, 'language' | 'problems' | 'warnings' | 'aside'> {
  purpose: ShellUse;
}

/** The editor of a shell line. The engine checks it at each pause in typing. */
export function ShellField({ purpose, ...props }: Props): ReactNode {
  const scope = use(ShellScope);
  const { shell, pipefail, setShell } = purpose === 'need' ? ({} as ShellSettings) : scope;
  const input = useDebounced({ text: props.value, shell, pipefail }, CHECK_AFTER_MS);
  const { data } = useRead('shell.check', input, { keepPrevious: true, forget: true });
  const found = props.value.trim() === '' ? undefined : data;
  const needsBash = setShell && found && found.warnings.length > 0;
  const aside = purpose === 'command' && data && (
    <span className="flex min-w-0 gap-2 text-small text-muted">
      <span className="truncate">Runs in {data.shell}</span>
      {needsBash && <Link onPress={() => setShell('bash')}>Use bash</Link>}
    </span>
  );
  return (
    <CodeField
      {...props}
      language={{ name: 'shell', words: shellWordsOf(purpose, scope) }}
      problems={found?.problems}
      warnings={found?.warnings}
      aside={aside}
    />
  );
}
