import { plural } from '@lull/core/internal/contract';
import { Play } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { FileField } from '../../editor/file-field.tsx';
import type { WorkflowDraft } from '../../job-form/use-workflow-check.ts';
import { toInput, useCheck } from '../../job-form/use-workflow-check.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm, Dialog } from '../../ui/dialog.tsx';
import { Form, useFields } from '../../ui/form.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { EXAMPLES } from './examples.ts';
import { workflowDialog } from './opened-dialog.ts';
import { BLANK_WORKFLOW, savedDraft } from './saved-draft.ts';
import { Preview } from './workflow-preview.tsx';

function wouldLoseText(next: WorkflowDraft): boolean {
  const { text } = savedDraft.get();
  return text.trim() !== '' && ![next, ...EXAMPLES].some((other) => other.text === text);
}

function replaceDraft({ text, cwd }: WorkflowDraft): void {
  savedDraft.set({ text, cwd: cwd || savedDraft.get().cwd });
}

/** `from` replaces the draft, after confirmation if that would lose text. */
export function EditorDialog({ from, onClose }: { from?: WorkflowDraft; onClose: () => void }): ReactNode {
  const draft = useSharedState(savedDraft);
  const { bind, setErrors } = useFields(draft, savedDraft.set);
  const checked = useCheck(draft);
  const problems = checked.check?.problems ?? [];
  const [offered, setOffered] = useState(from && wouldLoseText(from) ? from : null);
  useEffect(() => {
    if (!from) return;
    if (!wouldLoseText(from)) replaceDraft(from);
    // Otherwise a reload would offer it again, over what has been typed since.
    workflowDialog.set({ type: 'write' });
  }, [from]);

  const start = useAction('workflows.start', {
    onSuccess({ id }) {
      savedDraft.set(BLANK_WORKFLOW);
      onClose();
      goTo('Workflows', { workflowId: id });
    },
  });
  function submit(): void {
    if (draft.text.trim() === '') setErrors({ text: 'Write a workflow, or begin with an example.' });
    else if (!start.isPending) start.mutate(toInput(draft));
  }
  function offer(text: string): void {
    const next = { text, cwd: '' };
    setErrors({});
    if (wouldLoseText(next)) setOffered(next);
    else replaceDraft(next);
  }

  // The error applies only to the text that was sent, and must not repeat problems that are already listed.
  const showsStartError =
    problems.length === 0 &&
    !checked.error &&
    JSON.stringify(start.variables) === JSON.stringify(toInput(draft));
  const buttons = (
    <>
      <Button className="mr-auto" onPress={onClose}>
        Close
      </Button>
      <Button type="submit" variant="primary" icon={Play} isPending={start.isPending}>
        Start
      </Button>
    </>
  );
  return (
    <Dialog width="double" title="New workflow" onClose={onClose}>
      <Form onSubmit={submit} error={showsStartError ? start.error : null} buttons={buttons}>
        <div className="grid grid-cols-[minmax(0,3fr)_minmax(0,2fr)] gap-5 @max-2xl:grid-cols-1">
          <div className="flex flex-col gap-3">
            <div className="flex flex-wrap items-center gap-2">
              <span className="text-small text-muted">Begin with</span>
              {EXAMPLES.map(({ label, text }) => (
                <Button key={label} small onPress={() => offer(text)}>
                  {label}
                </Button>
              ))}
            </div>
            {/* Reserves room for problems, or Start would move each time one appeared or disappeared. */}
            <div className="min-h-107">
              <FileField
                first
                kind="workflow"
                lines={19}
                problems={problems}
                warnings={checked.check?.warnings}
                {...bind.text}
              />
            </div>
            <PathField kind="folder" label="Folder" placeholder="Your home folder" {...bind.cwd} />
          </div>
          <div className="relative border-l">
            <Preview {...checked} />
          </div>
        </div>
      </Form>
      {offered && (
        <Confirm
          destructive
          title="Replace your draft?"
          verb="Replace draft"
          onConfirm={() => {
            replaceDraft(offered);
            setOffered(null);
          }}
          onClose={() => setOffered(null)}
        >
          The {plural(draft.text.trimEnd().split('\n').length, 'line')} in the editor will be lost.
        </Confirm>
      )}
    </Dialog>
  );
}
