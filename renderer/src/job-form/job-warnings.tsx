import type { jobSpec, JobSpec } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { useDebounced } from '../ui/use-debounced.ts';
import { Warnings } from '../ui/warnings.tsx';
import { readSpec } from './spec-draft.ts';
import type { SpecDraft } from './spec-draft.ts';

/** What the engine would say of the draft at saving, asked at each pause in typing. */
export function JobWarnings({ draft, schema }: { draft: SpecDraft; schema?: typeof jobSpec }): ReactNode {
  const { spec, errors } = readSpec(draft, schema);
  const job = useDebounced<JobSpec | null>(Object.keys(errors).length === 0 ? spec : null);
  const { data } = useRead(
    'jobs.check',
    { job: job ?? {}, naming: 'label', shellSyntax: false },
    { enabled: job !== null, keepPrevious: true, forget: true },
  );
  return job && <Warnings warnings={data?.warnings ?? []} />;
}
