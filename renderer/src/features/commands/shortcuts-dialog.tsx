import { CONSOLE_COMMANDS } from '@lull/core/internal/contract';
import type { ConsoleCommand } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { desktop } from '../../data/connection.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Keys } from '../../ui/keys.tsx';

type Row = [action: string, ...keys: string[]];

const OR = 'or';

function rowsOf(...menus: ConsoleCommand['menu'][]): Row[] {
  return CONSOLE_COMMANDS.flatMap(({ menu, title, keys, accelerator }): Row[] => {
    if (!keys || !menus.includes(menu)) return [];
    return [desktop && accelerator ? [title, accelerator, OR, keys] : [title, keys]];
  });
}

const COLUMNS: Record<string, Row[]>[] = [
  { Anywhere: rowsOf('View', 'Help'), Create: rowsOf('File') },
  { 'Go to': rowsOf('Go') },
  {
    'In a list of jobs': [
      ['Move', '↑', '↓', 'PgUp', 'PgDn'],
      ['First or last', 'Home', 'End'],
      ['Open the inspector', 'Enter'],
      ['Open its menu', '.'],
      ['Select', 'Space'],
      ['Select a range', 'Shift+↑', 'Shift+↓'],
      ['Select all', 'Mod+A'],
      ['Unselect, or close', 'Esc'],
    ],
    Elsewhere: [
      ['Move in the timeline', '←', '→', '↑', '↓'],
      ['Submit a form', 'Mod+Enter'],
      ['Close a dialog', 'Esc'],
    ],
  },
];

function Group({ title, rows }: { title: string; rows: Row[] }): ReactNode {
  return (
    <section>
      <h3 className="mb-1 text-small font-medium text-muted">{title}</h3>
      <dl>
        {rows.map(([action, ...keys]) => (
          <div key={action} className="flex min-h-6.5 items-center justify-between gap-2">
            <dt>{action}</dt>
            <dd className="flex items-center gap-1.5">
              {keys.map((each) =>
                each === OR ? (
                  <span key={each} className="text-small text-muted">
                    {OR}
                  </span>
                ) : (
                  <Keys key={each} keys={each} />
                ),
              )}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog width="double" title="Keyboard shortcuts" onClose={onClose}>
      <div
        role="group"
        aria-label="Shortcuts"
        tabIndex={0}
        className="grid grid-cols-[auto_auto_auto] gap-6 @max-3xl:grid-cols-1 overflow-y-auto px-4 pt-1 pb-4"
      >
        {COLUMNS.map((groups) => (
          <div key={Object.keys(groups).join()} className="flex flex-col gap-4">
            {Object.entries(groups).map(([title, rows]) => (
              <Group key={title} title={title} rows={rows} />
            ))}
          </div>
        ))}
      </div>
      <div className="flex items-center justify-between gap-3 border-t px-4 py-3">
        <p className="text-muted">Single-key shortcuts are off while you type in a field.</p>
        <Button onPress={onClose}>Close</Button>
      </div>
    </Dialog>
  );
}
