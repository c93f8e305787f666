import { Ellipsis } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu, MenuItem, MenuTrigger, Popover } from 'react-aria-components';
import { IconButton } from './button.tsx';
import { FLOATING } from './dialog.tsx';

export interface MenuAction {
  label: string;
  icon: LucideIcon;
  run: () => void;
}

interface ButtonMenuProps {
  actions: MenuAction[];
  /** The edge of the button that the menu lines up with. */
  align?: 'start' | 'end';
  /** The button that opens it. */
  children: ReactNode;
}

export function ButtonMenu({ actions, align = 'start', children }: ButtonMenuProps): ReactNode {
  return (
    <MenuTrigger>
      {children}
      <Popover placement={`bottom ${align}`} offset={4} className={FLOATING}>
        <Menu className="min-w-36 p-1 outline-none">
          {actions.map(({ label, icon: Icon, run }) => (
            <MenuItem
              key={label}
              textValue={label}
              onAction={run}
              className="flex h-7 cursor-default items-center gap-2 rounded px-2 outline-none data-focused:bg-hover"
            >
              <Icon className="text-muted" />
              {label}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}

export function ActionMenu({ name, actions }: { name: string; actions: MenuAction[] }): ReactNode {
  return (
    <ButtonMenu actions={actions} align="end">
      <IconButton small icon={Ellipsis} label={`Actions for ${name}`} />
    </ButtonMenu>
  );
}
