import { formatCount } from '@lull/core/internal/contract';
import { Moon, Power, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { desktop } from '../data/connection.ts';
import { runCommand } from '../features/commands/run-command.ts';
import { useAttentionCount } from '../features/overview/use-attention-count.ts';
import { goTo } from '../navigation/current-screen.ts';
import type { ScreenName } from '../navigation/current-screen.ts';
import { SCREEN_ICONS } from '../navigation/screen-icons.ts';
import { Keys } from '../ui/keys.tsx';
import { showErrorToast } from '../ui/toasts.tsx';

const SCREEN_NAMES = Object.keys(SCREEN_ICONS) as ScreenName[];
const ITEM = 'flex h-7.5 w-full items-center gap-2 rounded-md px-2 font-medium text-muted hover:text-ink';

function Count({ count, label }: { count: number; label: string }): ReactNode {
  if (count === 0) return null;
  return (
    <span className="ml-auto text-small font-normal tabular-nums">
      {formatCount(count)}
      <span className="sr-only"> {label}</span>
    </span>
  );
}

function AttentionCount(): ReactNode {
  const overview = useRead('overview', {}, { ages: true });
  const count = useAttentionCount(overview.data);
  return overview.isSuccess && <Count count={count} label="in need of attention" />;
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
  return (
    <nav
      aria-label="Screens"
      className="flex w-36 shrink-0 flex-col gap-0.5 border-r bg-sunken px-2 pb-2 xl:w-44"
    >
      <p className="flex h-11 items-center gap-2 px-2 text-title font-semibold select-none">
        <Moon className="fill-current" />
        Lull
      </p>
      <button type="button" onClick={() => runCommand('palette')} className={`${ITEM} mb-1.5`}>
        <Search />
        <span className="mr-auto">Find</span> <Keys keys="Mod+K" />
      </button>
      {SCREEN_NAMES.map((name) => {
        const Icon = SCREEN_ICONS[name];
        return (
          <button
            key={name}
            type="button"
            aria-current={name === current && 'page'}
            onClick={() => goTo(name)}
            className={`${ITEM} aria-[current=page]:bg-line aria-[current=page]:text-ink`}
          >
            <Icon />
            {name}
            {name === 'Overview' && <AttentionCount />}
            {name === 'Workflows' && <AwaitingCount />}
            {name === 'Notices' && <UnreadCount />}
          </button>
        );
      })}
      {desktop && (
        <button
          type="button"
          onClick={() => void desktop?.quit().catch(showErrorToast)}
          className={`${ITEM} mt-auto`}
        >
          <Power />
          Quit
        </button>
      )}
    </nav>
  );
}
