import { Ellipsis } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { useRef } from 'react';
import type { ReactNode } from 'react';
import { Menu, MenuItem, MenuTrigger, Popover } from 'react-aria-components';
import type { MenuProps } from 'react-aria-components';
import { createPortal } from 'react-dom';
import { IconButton } from './button.tsx';
import { FLOATING } from './dialog.tsx';

export interface MenuAction {
  label: string;
  icon: LucideIcon;
  run: () => void;
}

function Items({ actions, ...props }: { actions: MenuAction[] } & MenuProps<object>): ReactNode {
  return (
    <Menu {...props} className="min-w-36 p-1 outline-none">
      {actions.map(({ label, icon: Icon, run }) => (
        <MenuItem
          key={label}
          textValue={label}
          onAction={run}
          className="flex h-7 cursor-default items-center gap-2 rounded px-2 outline-none data-focused:bg-hover pointer-coarse:h-10"
        >
          <Icon className="text-muted" />
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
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
        <Items actions={actions} />
      </Popover>
    </MenuTrigger>
  );
}

/** A place in the window, and the edge of the menu that lines up with it. */
export interface MenuPoint {
  x: number;
  y: number;
  align: 'start' | 'end';
}

interface PointMenuProps {
  label: string;
  actions: MenuAction[];
  at: MenuPoint;
  onClose: () => void;
}

/** A menu with no button of its own, as for a right click. Open for as long as it is rendered. */
export function PointMenu({ label, actions, at, onClose }: PointMenuProps): ReactNode {
  const anchor = useRef<HTMLSpanElement>(null);
  return (
    <>
      {createPortal(<span ref={anchor} className="fixed" style={{ left: at.x, top: at.y }} />, document.body)}
      <Popover
        isOpen
        aria-label={label}
        onOpenChange={onClose}
        triggerRef={anchor}
        placement={`bottom ${at.align}`}
        offset={2}
        className={FLOATING}
      >
        {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- a menu takes the focus when it opens */}
        <Items aria-label={label} actions={actions} autoFocus="first" onClose={onClose} />
      </Popover>
    </>
  );
}

export function ActionMenu({ name, actions }: { name: string; actions: MenuAction[] }): ReactNode {
  return (
    <ButtonMenu actions={actions} align="end">
      <IconButton small icon={Ellipsis} label={`Actions for ${name}`} />
    </ButtonMenu>
  );
}
