import { plural } from '@lull/core/internal/contract';
import { Play } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { goTo } from '../../navigation/place.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm, Dialog } from '../../ui/dialog.tsx';
import { Form, useFields } from '../../ui/form.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { EXAMPLES } from './examples.ts';
import { Preview } from './workflow-preview.tsx';
import { SourceEditor } from '../../job-form/source-editor.tsx';
import { BLANK_WORKFLOW, unsent } from './saved-draft.ts';
import type { WorkflowDraft } from '../../job-form/use-workflow-check.ts';
import { toInput, useCheck } from '../../job-form/use-workflow-check.ts';

function wouldLoseText(next: WorkflowDraft): boolean {
  const { text } = unsent.get();
  return text.trim() !== '' && ![next, ...EXAMPLES].some((other) => other.text === text);
}

function take({ text, cwd }: WorkflowDraft): void {
  unsent.set({ text, cwd: cwd || unsent.get().cwd });
}

/** `from` takes the place of the draft, after asking if that would lose anything. */
export function EditorDialog({ from, onClose }: { from?: WorkflowDraft; onClose: () => void }): ReactNode {
  const draft = useSharedState(unsent);
  const { bind, setErrors } = useFields(draft, unsent.set);
  const checked = useCheck(draft);
  const problems = checked.check?.problems ?? [];
  const [offered, setOffered] = useState(from && wouldLoseText(from) ? from : null);
  useEffect(() => {
    if (from && !wouldLoseText(from)) take(from);
  }, [from]);

  const start = useAction('workflows.start', {
    onSuccess({ id }) {
      unsent.set(BLANK_WORKFLOW);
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
    else take(next);
  }

  // A refusal is about the text that was sent, and its problems are listed already.
  const isRefusalNews =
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
      <Form onSubmit={submit} error={isRefusalNews ? start.error : null} buttons={buttons}>
        <div className="grid grid-cols-[minmax(0,3fr)_minmax(0,2fr)] gap-5">
          <div className="flex flex-col gap-3">
            <div className="flex flex-wrap items-center gap-2">
              <span className="text-small text-muted">Begin with</span>
              {EXAMPLES.map(({ label, text }) => (
                <Button key={label} small onPress={() => offer(text)}>
                  {label}
                </Button>
              ))}
            </div>
            {/* With room for problems, or Start would move each time one came or went. */}
            <div className="min-h-107">
              <SourceEditor first lines={19} problems={problems} {...bind.text} />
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
          action={{ isPending: false, error: null }}
          onConfirm={() => {
            take(offered);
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
