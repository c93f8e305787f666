import { CONSOLE_COMMANDS, type ConsoleCommand, type ConsoleCommandId } from '@lull/core/internal/contract';
import type { MenuItemConstructorOptions as Item } from 'electron';

const SEPARATOR: Item = { type: 'separator' };

const titleCase = (title: string): string =>
  title.replace(/ (?!for |an )\w/g, (start) => start.toUpperCase());

export function menuTemplate(platform: NodeJS.Platform, run: (id: ConsoleCommandId) => void): Item[] {
  const isMac = platform === 'darwin';
  const item = ({ id, menu, title, keys, accelerator }: ConsoleCommand): Item => ({
    id,
    label: titleCase(title) + (menu === 'File' ? '…' : ''),
    // An accelerator with no modifier would swallow that key while the user types.
    accelerator: (keys?.startsWith('Mod+') ? keys : accelerator)?.replace('Mod', 'CmdOrCtrl'),
    click: () => run(id),
  });
  const itemsOf = (menu: ConsoleCommand['menu']): Item[] =>
    CONSOLE_COMMANDS.filter((command) => command.menu === menu && command.id !== 'settings').map(item);
  const settings = CONSOLE_COMMANDS.filter(({ id }) => id === 'settings').map(item);
  const onMac = (...items: Item[]): Item[] => (isMac ? items : []);
  const elsewhere = (...items: Item[]): Item[] => (isMac ? [] : items);

  return [
    ...onMac({
      role: 'appMenu',
      submenu: [
        { role: 'about' },
        SEPARATOR,
        ...settings,
        SEPARATOR,
        { role: 'services' },
        SEPARATOR,
        { role: 'hide' },
        { role: 'hideOthers' },
        { role: 'unhide' },
        SEPARATOR,
        { role: 'quit' },
      ],
    }),
    {
      label: '&File',
      submenu: [
        ...itemsOf('File'),
        SEPARATOR,
        ...elsewhere(...settings, SEPARATOR),
        { role: 'close' },
        ...elsewhere({ role: 'quit', accelerator: 'Ctrl+Q' }),
      ],
    },
    { role: 'editMenu', label: '&Edit' },
    {
      label: '&View',
      submenu: [
        ...itemsOf('View'),
        SEPARATOR,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        SEPARATOR,
        { role: 'togglefullscreen' },
      ],
    },
    { label: '&Go', submenu: itemsOf('Go') },
    { label: '&Work', submenu: itemsOf('Work') },
    ...onMac({ role: 'windowMenu' }),
    {
      role: 'help',
      label: '&Help',
      submenu: [...itemsOf('Help'), ...elsewhere(SEPARATOR, { role: 'about', label: 'About Lull' })],
    },
  ];
}
