import { describeStanding, formatCount } from '@lull/core/internal/contract';
import type { Dependency, JobDetail } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Link } from '../../ui/link.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { openTarget } from '../jobs/wait-link.tsx';

const SHOWN_AT_FIRST = 3;

const UNTIL: Record<Dependency['until'], string> = { success: '', end: ', for any ending' };

function Links({
  label,
  items,
  total = items.length,
}: {
  label: string;
  items: ReactNode[];
  total?: number;
}): ReactNode {
  const [all, setAll] = useState(false);
  if (items.length === 0) return null;
  const shown = all ? items : items.slice(0, SHOWN_AT_FIRST);
  const more = `${formatCount(total - shown.length)} more`;
  return (
    <>
      <span className="text-muted">{label}</span>
      <ul aria-label={label} className="max-h-32 min-w-0 overflow-y-auto">
        {shown.map((item, index) => (
          <li key={index} className="flex gap-2 whitespace-nowrap">
            {item}
          </li>
        ))}
        {total > shown.length && (
          <li className="text-muted">
            {all ? (
              `And ${more}`
            ) : (
              <Button small variant="quiet" className="-ml-2" onPress={() => setAll(true)}>
                Show {more}
              </Button>
            )}
          </li>
        )}
      </ul>
    </>
  );
}

function describeDependency(dependency: Dependency): ReactNode {
  const { target, name, gone, until, outcome } = dependency;
  const title = 'id' in target ? [`Job ${target.id}`, name].filter(Boolean).join(' · ') : `Batch ${name}`;
  const tone = outcome === 'failed' && until === 'success' ? 'text-danger' : 'text-muted';
  return (
    <>
      {gone ? (
        <span className="truncate">{title}</span>
      ) : (
        <Link onPress={() => openTarget(target)}>{title}</Link>
      )}
      <span className={`shrink-0 ${tone}`}>
        {describeStanding(dependency)}
        {UNTIL[until]}
      </span>
    </>
  );
}

function ComesBack({ id }: { id: number }): ReactNode {
  const keep = useToastedAction('jobs.cancel');
  return (
    <p className="col-span-2 flex flex-wrap items-center gap-x-2 text-muted">
      It comes back when that is retried.
      <Button small isPending={keep.isPending} onPress={() => keep.mutate({ ids: [id] })}>
        Keep it cancelled
      </Button>
    </p>
  );
}

/** What a job waits for, and what waits for it. */
export function Dependencies({ job }: { job: JobDetail }): ReactNode {
  const { dependencies, dependents, dependentCount } = job;
  if (dependencies.length + dependents.length === 0) return null;
  const followers = dependents.map(({ id, name, state, until }) => (
    <>
      <Link onPress={() => inspect(id)}>
        Job {id} · {name}
      </Link>
      <span className="shrink-0 text-muted">
        {state}
        {UNTIL[until]}
      </span>
    </>
  ));
  return (
    <div key={job.id} className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1 pt-1">
      {job.comesBack && <ComesBack id={job.id} />}
      <Links label="After" items={dependencies.map(describeDependency)} />
      <Links label="Followed by" items={followers} total={dependentCount} />
    </div>
  );
}
