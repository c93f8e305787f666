import type { PathKind } from '@lull/core/internal/contract';
import { FolderOpen } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { desktop } from '../data/connection.ts';
import { IconButton } from './button.tsx';
import { Field } from './fields.tsx';
import { showErrorToast } from './toasts.tsx';

export function PathField({ kind, ...props }: ComponentProps<typeof Field> & { kind: PathKind }): ReactNode {
  if (!desktop) {
    const hint = `${props.hint ?? ''} The path is on the machine where Lull runs.`.trim();
    return <Field {...props} code hint={hint} />;
  }
  const { pickPath } = desktop;
  async function choose(): Promise<void> {
    const path = await pickPath(kind, props.value);
    if (path !== null) props.onChange(path);
  }
  const chooser = (
    <IconButton
      variant="plain"
      icon={FolderOpen}
      label={`Choose a ${kind}`}
      onPress={() => void choose().catch(showErrorToast)}
    />
  );
  return <Field {...props} code action={chooser} />;
}
