import { formatCount } from '@lull/core/internal/contract';
import { ChevronDown, Ellipsis, Moon, Power, Search } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { desktop } from '../data/connection.ts';
import { runCommand } from '../features/commands/run-command.ts';
import { goTo, SCREEN_NAMES } from '../navigation/current-screen.ts';
import type { ScreenName } from '../navigation/current-screen.ts';
import { SCREEN_ICONS } from '../navigation/screen-icons.ts';
import { Keys } from '../ui/keys.tsx';
import { showErrorToast } from '../ui/toasts.tsx';

const ITEM =
  'relative flex h-7.5 w-full items-center gap-2 rounded-md px-2 font-medium text-muted hover:text-ink phone:h-11 phone:flex-col phone:justify-center phone:gap-0.5 phone:px-0 phone:text-small phone:*:[svg]:size-4!';

/** On a phone these stay in the bottom row, with Find and More. The rest unfold above it. */
const ALWAYS_SHOWN: ScreenName[] = ['Overview', 'Queues', 'Schedules'];

function Count({ count, label }: { count: number; label: string }): ReactNode {
  if (count === 0) return null;
  return (
    <span className="ml-auto text-small font-normal tabular-nums phone:absolute phone:top-0.5 phone:left-1/2 phone:ml-3">
      {formatCount(count)}
      <span className="sr-only"> {label}</span>
    </span>
  );
}

function AttentionCount(): ReactNode {
  const overview = useRead('overview', {}, { ages: true });
  return overview.isSuccess && <Count count={overview.data.attentionCount} label="in need of attention" />;
}

function AwaitingCount(): ReactNode {
  const overview = useRead('overview', {}, { ages: true });
  return overview.isSuccess && <Count count={overview.data.awaitingWorkflows} label="waiting for approval" />;
}

function UnreadCount(): ReactNode {
  const notices = useRead('notices.list', { limit: 1 });
  return notices.isSuccess && <Count count={notices.data.unread} label="unread" />;
}

export function Sidebar({ current }: { current: ScreenName }): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const folded = unfolded ? '' : 'phone:hidden';
  const isElsewhere = !unfolded && !ALWAYS_SHOWN.includes(current);
  return (
    <nav
      aria-label="Screens"
      className="flex w-36 shrink-0 flex-col gap-0.5 border-r bg-sunken px-2 pb-2 xl:w-44 phone:fixed phone:inset-x-0 phone:bottom-0 phone:z-10 phone:grid phone:w-auto phone:grid-cols-5 phone:gap-0 phone:border-t phone:border-r-0 phone:p-1 phone:pt-0.75"
    >
      <p className="flex h-11 items-center gap-2 px-2 text-title font-semibold select-none phone:hidden">
        <Moon className="fill-current" />
        Lull
      </p>
      <button
        type="button"
        onClick={() => {
          setUnfolded(false);
          runCommand('palette');
        }}
        className={`${ITEM} mb-1.5 phone:col-start-4 phone:row-start-4 phone:mb-0`}
      >
        <Search />
        <span className="mr-auto phone:mr-0">Find</span>{' '}
        <span className="contents phone:hidden">
          <Keys keys="Mod+K" />
        </span>
      </button>
      {SCREEN_NAMES.map((name) => {
        const Icon = SCREEN_ICONS[name];
        return (
          <button
            key={name}
            type="button"
            aria-current={name === current && 'page'}
            onClick={() => {
              setUnfolded(false);
              goTo(name);
            }}
            className={`${ITEM} aria-[current=page]:bg-line aria-[current=page]:text-ink ${ALWAYS_SHOWN.includes(name) ? 'phone:row-start-4' : folded}`}
          >
            <Icon />
            {name}
            {name === 'Overview' && <AttentionCount />}
            {name === 'Workflows' && <AwaitingCount />}
            {name === 'Notices' && <UnreadCount />}
          </button>
        );
      })}
      <button
        type="button"
        aria-expanded={unfolded}
        onClick={() => setUnfolded(!unfolded)}
        className={`${ITEM} col-start-5 row-start-4 not-phone:hidden ${isElsewhere ? 'bg-line text-ink!' : ''}`}
      >
        {unfolded ? <ChevronDown /> : <Ellipsis />}
        More
      </button>
      {desktop && (
        <button
          type="button"
          onClick={() => void desktop?.quit().catch(showErrorToast)}
          className={`${ITEM} mt-auto ${folded}`}
        >
          <Power />
          Quit
        </button>
      )}
    </nav>
  );
}
