import { FolderOpen } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { pickPath } from '../data/bridge.ts';
import { IconButton } from './button.tsx';
import { Field } from './fields.tsx';
import { notifyError } from './notices.tsx';

export function PathField({
  kind,
  ...props
}: ComponentProps<typeof Field> & { kind: 'folder' | 'file' }): ReactNode {
  async function choose(): Promise<void> {
    const path = await pickPath(kind);
    if (path !== null) props.onChange(path);
  }
  const chooser = (
    <IconButton
      variant="plain"
      icon={FolderOpen}
      label={`Choose a ${kind}`}
      onPress={() => void choose().catch(notifyError)}
    />
  );
  return <Field {...props} code action={chooser} />;
}
