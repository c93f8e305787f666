import { describeEnding, formatMoment } from '@lull/core/internal/contract';
import type { Schedule } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Glyph } from '../../ui/glyph.tsx';
import { useNow } from '../../ui/time.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { findSkip } from './run-results.ts';

const LOOKS = {
  failed: { label: 'Latest failure', words: 'failed', wash: 'bg-danger-wash', tone: 'text-danger' },
  warning: {
    label: 'Latest warning',
    words: 'succeeded with a warning',
    wash: 'bg-warning-wash',
    tone: 'text-warning',
  },
  skipped: { label: 'Latest skip', words: 'was skipped', wash: 'bg-sunken', tone: '' },
};

interface BannerProps {
  result: keyof typeof LOOKS;
  run: { jobId: number; dueAt: string; reason: string | null; tail: string | null };
  zone: string;
  children?: ReactNode;
}

function Banner({ result, run, zone, children }: BannerProps): ReactNode {
  const now = useNow();
  const { label, words, wash, tone } = LOOKS[result];
  return (
    <section
      aria-label={label}
      className={`flex items-start justify-end gap-x-1.5 @max-md:flex-wrap rounded-md py-1 pr-1 pl-2 ${wash}`}
    >
      <span className="mt-1">
        <Glyph shape={result} />
      </span>
      <p className="min-w-0 flex-1 py-0.5 wrap-anywhere @max-md:basis-[calc(100%-1.5rem)]">
        <span className={`font-medium ${tone}`}>
          The run of {formatMoment(run.dueAt, now, zone)} {words}.
        </span>{' '}
        {describeEnding(run)}
      </p>
      {children}
      <Button small onPress={() => inspect(run.jobId)}>
        Show job
      </Button>
    </section>
  );
}

/** A skip clears neither a failure nor a warning, so it is shown beside them. */
export function LatestResult({ schedule }: { schedule: Schedule }): ReactNode {
  const dismiss = useToastedAction('attention.dismiss');
  const { name, failure, warning, waiting, zone } = schedule;
  const skip = findSkip(schedule);
  return (
    <>
      {waiting && (
        <section
          aria-label="Waiting job"
          className="flex items-start gap-1.5 rounded-md bg-sunken py-1 pr-1 pl-2"
        >
          <span className="mt-1">
            <Glyph shape="pending" />
          </span>
          <p className="min-w-0 flex-1 py-0.5 wrap-anywhere">Its run is waiting for {waiting.waitingFor}.</p>
          <Button small onPress={() => inspect(waiting.jobId)}>
            Show job
          </Button>
        </section>
      )}
      {skip && (
        <Banner
          result="skipped"
          zone={zone}
          run={{
            jobId: skip.jobId,
            dueAt: skip.scheduledFor ?? skip.createdAt,
            reason: 'That does not count as a success.',
            tail: null,
          }}
        />
      )}
      {failure && (
        <Banner result="failed" run={failure} zone={zone}>
          <Button
            small
            variant="quiet"
            onPress={() => dismiss.mutate({ schedule: name, seenJobId: failure.jobId })}
          >
            Dismiss
          </Button>
        </Banner>
      )}
      {warning && <Banner result="warning" run={warning} zone={zone} />}
    </>
  );
}
