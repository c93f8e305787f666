import {
  describeRehearsal,
  describeRehearsalLimits,
  describeSuggestion,
  totalOf,
} from '@lull/core/internal/contract';
import type { Rehearsal } from '@lull/core/internal/contract';
import { useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Link } from '../../ui/link.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { WeekDialog } from '../week/week-dialog.tsx';
import { RehearsalStrip } from './rehearsal-strip.tsx';
import { readPreview } from './schedule-draft.ts';
import type { ScheduleDraft } from './schedule-draft.ts';
import { timingOf } from './timing-draft.ts';
import type { TimingDraft } from './timing-draft.ts';

type Suggestion = NonNullable<Rehearsal['suggestion']>;

/** A timing that is being written as an expression stays one. */
function withSuggestion(timings: TimingDraft[], { index, cron }: Suggestion): TimingDraft[] {
  return timings.map((timing, position) => {
    if (position !== index) return timing;
    return timing.repeat === 'cron'
      ? { ...timing, expression: cron }
      : { ...timingOf(cron), opened: timing.opened };
  });
}

interface OutcomeProps {
  rehearsal: Rehearsal;
  onTake: (suggestion: Suggestion) => void;
}

function Outcome({ rehearsal, onTake }: OutcomeProps): ReactNode {
  const { status, suggestion } = rehearsal;
  const limits = describeRehearsalLimits(rehearsal);
  return (
    <>
      <div className="flex min-h-10 items-start justify-between gap-3">
        <output className={status === 'rehearsed' ? '' : 'text-muted'}>
          {describeRehearsal(rehearsal)} {describeSuggestion(rehearsal)}
        </output>
        {suggestion && (
          <Button small onPress={() => onTake(suggestion)}>
            Use {suggestion.time}
          </Button>
        )}
      </div>
      {totalOf(rehearsal) > 0 && <RehearsalStrip rehearsal={rehearsal} />}
      {limits && <p className="text-small text-muted">{limits}</p>}
    </>
  );
}

interface Props {
  draft: ScheduleDraft;
  /** The engine refuses a timing, and its field says why. */
  isRefused: boolean;
  onTimings: (timings: TimingDraft[]) => void;
}

/** How the draft would have fared in this machine's last four weeks. */
export function RehearsalPanel({ draft, isRefused, onTimings }: Props): ReactNode {
  const typed = readPreview(draft);
  const read = useDebounced(typed);
  const isValid = 'input' in read && !isRefused;
  const { data, isError, isPlaceholderData } = useRead('rehearsal.get', 'input' in read ? read.input : {}, {
    enabled: isValid,
    keepPrevious: true,
  });
  const [showsWeek, setShowsWeek] = useState(false);
  const panel = useRef<HTMLElement>(null);

  function take(suggestion: Suggestion): void {
    // The suggestion for an earlier draft would undo what was typed since.
    if (isPlaceholderData || JSON.stringify(typed) !== JSON.stringify(read)) return;
    onTimings(withSuggestion(draft.timings, suggestion));
    // The button is about to go.
    panel.current?.focus();
  }

  return (
    <section
      ref={panel}
      tabIndex={-1}
      aria-label="Rehearsal"
      className={`flex flex-col gap-1.5 rounded-lg border bg-sunken px-3 py-2.5 ${data?.status === 'rehearsed' ? 'min-h-35' : ''}`}
    >
      <p className="flex flex-wrap items-baseline justify-between gap-x-3">
        <span className="font-semibold">Rehearsal</span>
        <span className="text-small">
          <Link onPress={() => setShowsWeek(true)}>This machine's week</Link>
        </span>
      </p>
      {isValid && !isError ? (
        data && <Outcome rehearsal={data} onTake={take} />
      ) : (
        <p className="text-muted">The schedule cannot be rehearsed as it stands.</p>
      )}
      {showsWeek && <WeekDialog onClose={() => setShowsWeek(false)} />}
    </section>
  );
}
