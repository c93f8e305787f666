import { isStepGroup, plural } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import type { Checked } from '../../job-form/use-workflow-check.ts';
import { Code } from '../../ui/layout.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { StepFlow } from './step-flow.tsx';

const STEP_KINDS = {
  'run: ./export.sh': 'Runs a command, as a job.',
  'http: { url: "https://…" }': 'Makes a request, as a job.',
  'sleep: 30m': 'Or until a time: { until: "18:00" }.',
  'wait: { signal: ok, timeout: 1d }': 'Waits for your approval.',
  'parallel: [ … ]': 'Runs its steps at the same time.',
};

function Reference(): ReactNode {
  return (
    <dl className="flex flex-col">
      {Object.entries(STEP_KINDS).map(([example, meaning]) => (
        <div key={example} className="border-t py-1.5">
          <dt>
            <Code>- {example}</Code>
          </dt>
          <dd className="text-small text-muted">{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The steps of a valid workflow, or else a reference of the kinds of step. */
export function Preview({ check, error }: Checked): ReactNode {
  const { name = null, steps = [], problems = [], warnings = [] } = check ?? {};
  const count = steps.filter((step) => !isStepGroup(step)).length;
  const invalidTitle = problems.length > 0 ? plural(problems.length, 'problem') : 'No steps yet';
  return (
    <section aria-label="Preview" className="absolute inset-0 overflow-y-auto pl-5">
      {error ? (
        <ErrorNote error={error} />
      ) : (
        <>
          <h3 className="truncate text-headline font-semibold tracking-tight">{name ?? invalidTitle}</h3>
          <p className="mb-3 text-muted">
            {name === null
              ? 'Steps show here once the workflow is valid. You can use:'
              : `${plural(count, 'step')}, and ${warnings.length > 0 ? plural(warnings.length, 'warning') : 'no problems'}.`}
          </p>
          {name === null ? <Reference /> : <StepFlow steps={steps} />}
        </>
      )}
    </section>
  );
}
