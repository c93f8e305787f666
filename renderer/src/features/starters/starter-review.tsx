import { describeError, formatCommand } from '@lull/core/internal/contract';
import type { BackupPlan, Input } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Field } from '../../ui/fields.tsx';
import { Form, useDraft } from '../../ui/form.tsx';
import { Code, Facts } from '../../ui/layout.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { jobFacts } from '../schedules/job-facts.ts';
import { isNameTaken } from '../schedules/name-taken.ts';

export interface Reviewed {
  choices: Input<'starters.plan'>;
  plan: BackupPlan;
}

function Summary({ plan: { summary, place, setUp } }: { plan: BackupPlan }): ReactNode {
  const { folders, passwordFile, when, kept, restore, restoreCommand } = summary;
  const facts = {
    What: folders.map((folder) => <p key={folder}>{folder}</p>),
    Where: `${place}, which ${setUp ? 'Lull will create' : 'exists'}`,
    'Password file': passwordFile,
    'How often': when,
    'What is kept': kept,
    'To restore': (
      <>
        <p>{restore}</p>
        {restoreCommand && (
          <div className="mt-1 flex items-start justify-between gap-2 rounded-md bg-sunken py-1 pr-1 pl-2.5">
            <Code>{restoreCommand}</Code>
            <CopyButton noun="command" read={() => restoreCommand} />
          </div>
        )}
      </>
    ),
  };
  return <Facts facts={facts} />;
}

function FilledIn({ plan: { schedules } }: { plan: BackupPlan }): ReactNode {
  const job = schedules[0]?.schedule.job ?? {};
  // The hook only puts mishaps into plain words, and the summary has the password file.
  const options = jobFacts({ ...job, before: undefined, env: undefined });
  return (
    <section
      aria-label="Filled in for you"
      className="flex flex-col gap-1.5 border-l pl-5 @max-2xl:border-t @max-2xl:border-l-0 @max-2xl:pt-4 @max-2xl:pl-0"
    >
      <h3 className="font-semibold">Filled in for you</h3>
      <Facts facts={{ Runs: <Code>{formatCommand(job.command ?? '')}</Code>, ...options }} />
      <p className="text-muted">You can edit all of this afterwards, under Schedules.</p>
    </section>
  );
}

interface Props extends Reviewed {
  onBack: () => void;
  onAdded: () => void;
}

/** Nothing is added or created until its button is pressed. */
export function StarterReview({ choices, plan, onBack, onAdded }: Props): ReactNode {
  const { draft, bind, setErrors } = useDraft({ name: plan.schedules[0]?.schedule.name ?? '' });
  const name = draft.name.trim();
  const adding = useAction('starters.add', {
    onSuccess({ schedules }) {
      onAdded();
      showToast(`Added ${schedules.map(({ schedule }) => schedule.name).join(', ')}.`);
      goTo('Schedules', { schedule: schedules[0]?.schedule.name });
    },
    onError: (error) => isNameTaken(error) && setErrors({ name: describeError(error) }),
  });

  function submit(): void {
    setErrors(name === '' ? { name: 'Give the backup a name.' } : {});
    if (name !== '' && !adding.isPending) adding.mutate({ ...choices, name });
  }

  const buttons = (
    <>
      <Button onPress={onBack}>Back</Button>
      <Button type="submit" variant="primary" isPending={adding.isPending}>
        Start backing up
      </Button>
    </>
  );
  return (
    <Form onSubmit={submit} error={isNameTaken(adding.error) ? null : adding.error} buttons={buttons}>
      <div className="grid grid-cols-[minmax(0,3fr)_minmax(0,2fr)] gap-5 @max-2xl:grid-cols-1">
        <div className="flex flex-col gap-3">
          <Field first label="Name" {...bind.name} />
          <Warnings warnings={plan.warnings} />
          <Summary plan={plan} />
        </div>
        <FilledIn plan={plan} />
      </div>
    </Form>
  );
}
