import { CONSOLE_COMMANDS, type ConsoleCommand, type ConsoleCommandId } from '@lull/core/internal/contract';
import type { MenuItemConstructorOptions as Item } from 'electron';

const LINE: Item = { type: 'separator' };

const titleCase = (title: string): string =>
  title.replace(/ (?!for |an )\w/g, (start) => start.toUpperCase());

export function menuTemplate(platform: NodeJS.Platform, run: (id: ConsoleCommandId) => void): Item[] {
  const isMac = platform === 'darwin';
  const item = ({ id, menu, title, keys, accelerator }: ConsoleCommand): Item => ({
    id,
    label: titleCase(title) + (menu === 'File' ? '…' : ''),
    // A plain key would be taken from whoever is typing.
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
        LINE,
        ...settings,
        LINE,
        { role: 'services' },
        LINE,
        { role: 'hide' },
        { role: 'hideOthers' },
        { role: 'unhide' },
        LINE,
        { role: 'quit' },
      ],
    }),
    {
      label: '&File',
      submenu: [
        ...itemsOf('File'),
        LINE,
        ...elsewhere(...settings, LINE),
        { role: 'close' },
        ...elsewhere({ role: 'quit', accelerator: 'Ctrl+Q' }),
      ],
    },
    { role: 'editMenu', label: '&Edit' },
    {
      label: '&View',
      submenu: [
        ...itemsOf('View'),
        LINE,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        LINE,
        { role: 'togglefullscreen' },
      ],
    },
    { label: '&Go', submenu: itemsOf('Go') },
    { label: '&Work', submenu: itemsOf('Work') },
    ...onMac({ role: 'windowMenu' }),
    {
      role: 'help',
      label: '&Help',
      submenu: [...itemsOf('Help'), ...elsewhere(LINE, { role: 'about', label: 'About Lull' })],
    },
  ];
}
