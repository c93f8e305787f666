import type { BackupPlan, BackupStarter } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Choices } from '../../ui/choices.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { Form, FormButtons, useFields } from '../../ui/form.tsx';
import { createKeptState } from '../../ui/kept-state.ts';
import { Code } from '../../ui/layout.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { QueryFallback } from '../../ui/states.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { Warnings } from '../../ui/warnings.tsx';
import { isStarterDialogOpen } from '../schedules/starter-button.tsx';
import { FolderRows } from './folder-rows.tsx';
import { BLANK_STARTER, readStarter } from './starter-draft.ts';
import { StarterReview } from './starter-review.tsx';
import type { Reviewed } from './starter-review.tsx';

/** Kept outside the dialog, so that closing it loses nothing that was typed. */
const savedDraft = createKeptState('new backup', BLANK_STARTER);

const close = (): void => isStarterDialogOpen.set(false);

function PlanSummary({ plan, starter }: { plan: BackupPlan; starter: BackupStarter }): ReactNode {
  const noun = starter.hasRepository ? 'repository' : 'folder';
  return (
    <section aria-label="What will happen" className="flex flex-col gap-1.5">
      <p className="rounded-md bg-sunken px-2.5 py-2 wrap-anywhere">
        {plan.setUp ? `Lull will create the ${noun}` : `Lull will use the existing ${noun}`}{' '}
        <Code>{plan.place}</Code>, and back up whenever the drive is plugged in. While the drive is away, the
        backup waits.
      </p>
      <Warnings warnings={plan.warnings.filter((warning) => warning !== starter.missing)} />
    </section>
  );
}

function StarterForm({
  starters,
  onReview,
}: {
  starters: BackupStarter[];
  onReview: (reviewed: Reviewed) => void;
}): ReactNode {
  const draft = useSharedState(savedDraft);
  const { bind, setErrors } = useFields(draft, savedDraft.set);
  const starter = starters.find(({ program }) => program === draft.program);
  const hasRepository = starter?.hasRepository ?? false;
  const { choices, errors } = readStarter(draft, hasRepository);
  const isComplete = Object.keys(errors).length === 0;

  const settled = useDebounced(isComplete ? choices : null);
  const preview = useRead('starters.plan', settled ?? choices, {
    enabled: settled !== null,
    keepPrevious: true,
    forget: true,
  });
  // The drive may have come or gone since the preview.
  const planning = useAction('starters.plan', {
    onSuccess: (plan, input) => onReview({ choices: input, plan }),
    onError: () => void preview.refetch(),
  });

  function submit(): void {
    setErrors(errors);
    if (isComplete && !starter?.missing && !planning.isPending) planning.mutate(choices);
  }

  const buttons = (
    <FormButtons verb="Review" isDisabled={Boolean(starter?.missing)} action={planning} onClose={close} />
  );
  return (
    <Form onSubmit={submit} error={isComplete ? preview.error : null} buttons={buttons}>
      <div className="flex flex-col gap-1.5">
        <Choices
          label="Program"
          options={starters.map(({ program, missing }) => ({ value: program, title: program, missing }))}
          {...bind.program}
        />
        <p className="text-muted">{starter?.description}</p>
        {starter?.missing && <Warnings warnings={[starter.missing]} />}
      </div>
      <FolderRows {...bind.folders} />
      <PathField
        kind="folder"
        label="Drive"
        placeholder="Such as /media/me/Backup"
        hint={`Plug it in, then choose it${hasRepository ? ', a folder on it, or a repository that you have' : ' or a folder on it'}.`}
        {...bind.destination}
      />
      {hasRepository && (
        <>
          <PathField
            kind="file"
            label="Password file"
            placeholder="Such as ~/backup-password.txt"
            hint="A text file whose only line is the password. Keep a copy away from this computer: without it, nothing can be restored."
            {...bind.passwordFile}
          />
          <Checkbox label="Also remove old backups, and check the rest for damage" {...bind.upkeep} />
        </>
      )}
      {isComplete && starter && preview.isSuccess && <PlanSummary plan={preview.data} starter={starter} />}
    </Form>
  );
}

function OpenDialog(): ReactNode {
  const query = useRead('starters.list', {}, { forget: true });
  const [reviewed, setReviewed] = useState<Reviewed>();
  function onAdded(): void {
    close();
    savedDraft.set(BLANK_STARTER);
  }
  return (
    <Dialog width={reviewed ? 'double' : 'wide'} title="Set up a backup" onClose={close}>
      {reviewed ? (
        <StarterReview {...reviewed} onBack={() => setReviewed(undefined)} onAdded={onAdded} />
      ) : query.data ? (
        <StarterForm starters={query.data} onReview={setReviewed} />
      ) : (
        <QueryFallback query={query} />
      )}
    </Dialog>
  );
}

export function StarterDialog(): ReactNode {
  return useSharedState(isStarterDialogOpen) && <OpenDialog />;
}
