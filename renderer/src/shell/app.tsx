import { useState } from 'react';
import type { ReactNode } from 'react';
import { closeInspector } from '../inspector/inspected.ts';
import { Inspector } from '../inspector/inspector.tsx';
import { Notices } from '../ui/notices.tsx';
import { FaultBoundary } from './fault-boundary.tsx';
import { SCREENS } from './screens.ts';
import { Sidebar } from './sidebar.tsx';
import { StatusBar } from './status-bar.tsx';

export function App(): ReactNode {
  const [screen, setScreen] = useState(SCREENS[0]);
  return (
    <div className="flex h-full flex-col">
      <div className="flex min-h-0 flex-1">
        <Sidebar
          current={screen}
          onOpen={(next) => {
            closeInspector();
            setScreen(next);
          }}
        />
        <FaultBoundary key={screen.name}>
          <main className="@container flex min-w-100 flex-1 flex-col">
            <screen.component />
          </main>
          <Inspector />
        </FaultBoundary>
      </div>
      <StatusBar />
      <Notices />
    </div>
  );
}
