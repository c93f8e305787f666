import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button as AriaButton, Tooltip, TooltipTrigger } from 'react-aria-components';
import type { ButtonProps as AriaProps } from 'react-aria-components';

const BASE =
  'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:opacity-45';

const VARIANTS = {
  plain: 'border border-edge bg-raised enabled:hover:bg-hover',
  primary: 'bg-ink text-on-fill outline-offset-1 enabled:hover:opacity-85',
  danger: 'bg-danger text-on-fill outline-offset-1 enabled:hover:opacity-85',
  quiet: 'text-muted enabled:hover:bg-hover enabled:hover:text-ink',
};

export interface ButtonProps extends Omit<AriaProps, 'children' | 'className'> {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
  small?: boolean;
  className?: string;
  children: ReactNode;
}

export function Button({
  variant = 'plain',
  icon: Icon,
  small,
  className = '',
  children,
  isPending,
  ...props
}: ButtonProps): ReactNode {
  const size = small ? 'h-6 px-2 text-small' : 'h-7 px-2.5';
  // React Aria's own pending state leaves an unnamed announcement behind when the button is unmounted.
  const waiting: AriaProps = isPending ? { 'aria-disabled': true, type: 'button', onPress: undefined } : {};
  return (
    <AriaButton {...props} {...waiting} className={`${BASE} ${VARIANTS[variant]} ${size} ${className}`}>
      {Icon && <Icon />}
      {children}
    </AriaButton>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({
  variant = 'quiet',
  icon: Icon,
  small,
  label,
  className = '',
  ...props
}: IconButtonProps): ReactNode {
  return (
    <TooltipTrigger delay={600} closeDelay={0}>
      <AriaButton
        {...props}
        aria-label={label}
        className={`${BASE} ${VARIANTS[variant]} ${small ? 'size-6' : 'size-7'} ${className}`}
      >
        <Icon />
      </AriaButton>
      <Tooltip
        offset={4}
        className="pointer-events-none rounded bg-ink px-1.5 py-0.5 text-small text-on-fill"
      >
        {label}
      </Tooltip>
    </TooltipTrigger>
  );
}
