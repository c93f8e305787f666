import { Moon, Power } from 'lucide-react';
import type { ReactNode } from 'react';
import { quit } from '../data/bridge.ts';
import { notifyError } from '../ui/notices.tsx';
import { SCREENS } from './screens.ts';
import type { ScreenEntry } from './screens.ts';

const ITEM = 'flex h-7.5 w-full items-center gap-2 rounded-md px-2 font-medium text-muted hover:text-ink';

interface Props {
  current: ScreenEntry;
  onOpen: (screen: ScreenEntry) => void;
}

export function Sidebar({ current, onOpen }: Props): ReactNode {
  return (
    <nav
      aria-label="Screens"
      className="flex w-36 shrink-0 flex-col gap-0.5 border-r bg-sunken px-2 pb-2 xl:w-44"
    >
      <p className="flex h-11 items-center gap-2 px-2 text-title font-semibold select-none">
        <Moon className="fill-current" />
        Lull
      </p>
      {SCREENS.map((screen) => (
        <button
          key={screen.name}
          type="button"
          aria-current={screen === current && 'page'}
          onClick={() => onOpen(screen)}
          className={`${ITEM} aria-[current=page]:bg-line aria-[current=page]:text-ink`}
        >
          <screen.icon />
          {screen.name}
        </button>
      ))}
      <button type="button" onClick={() => void quit().catch(notifyError)} className={`${ITEM} mt-auto`}>
        <Power />
        Quit
      </button>
    </nav>
  );
}
