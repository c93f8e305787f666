import { CONSOLE_COMMANDS } from '@lull/core/internal/contract';
import type { MenuItemConstructorOptions as Item } from 'electron';
import { expect, test } from 'vitest';
import { menuTemplate } from './menu-template.ts';

const itemsOn = (platform: NodeJS.Platform): (Item & { within: string | undefined })[] =>
  menuTemplate(platform, () => {}).flatMap(({ label, role, submenu }) =>
    ((submenu ?? []) as Item[]).map((item) => ({ ...item, within: label ?? role })),
  );

test.each(['linux', 'darwin', 'win32'] as const)(
  'on %s each command has one item, and a unique accelerator',
  (platform) => {
    const items = itemsOn(platform);
    expect(items.flatMap(({ id }) => id ?? []).toSorted()).toEqual(
      CONSOLE_COMMANDS.map(({ id }) => id).toSorted(),
    );
    const accelerators = items.flatMap(({ accelerator }) => accelerator ?? []);
    expect(accelerators).toEqual([...new Set(accelerators)]);
    expect(accelerators.filter((keys) => !/^(CmdOr)?Ctrl\+/.test(keys))).toEqual([]);
  },
);

test.each([
  ['darwin', ['appMenu', 'appMenu', 'appMenu']],
  ['linux', ['&Help', '&File', '&File']],
] as const)('on %s About, Settings and Quit are in %j', (platform, menus) => {
  const homes = ['about', 'settings', 'quit'].flatMap((name) =>
    itemsOn(platform).filter((item) => (item.role ?? item.id) === name),
  );
  expect(homes.map(({ within }) => within)).toEqual(menus);
});
