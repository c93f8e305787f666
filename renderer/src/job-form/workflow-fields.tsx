import type { ReactNode } from 'react';
import { FileField } from '../editor/file-field.tsx';
import type { Binding } from '../ui/form.tsx';
import { PathField } from '../ui/path-field.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { useCheck } from './use-workflow-check.ts';

/** The fields of a job or a schedule that starts a workflow. */
export function WorkflowFields({ text, cwd }: { text: Binding<string>; cwd: Binding<string> }): ReactNode {
  const { check, error } = useCheck({ text: text.value, cwd: cwd.value });
  return (
    <>
      <FileField kind="workflow" lines={10} problems={check?.problems} warnings={check?.warnings} {...text} />
      <PathField kind="folder" label="Folder" placeholder="Your home folder" {...cwd} />
      {error && <ErrorNote error={error} />}
    </>
  );
}
