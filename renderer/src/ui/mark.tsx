import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export const TONES = {
  muted: 'text-muted',
  active: 'text-active',
  warning: 'text-warning',
  danger: 'text-danger',
  success: 'text-muted [&>svg]:text-success',
};

export interface Look {
  icon: LucideIcon;
  tone: keyof typeof TONES;
}

export interface LabelledLook extends Look {
  label: string;
}

/** A state as a colour, a shape and a word, so that colour is never the only cue. */
export function Mark({ icon: Icon, tone, label }: LabelledLook): ReactNode {
  return (
    <span className={`flex min-w-0 items-center gap-1.5 ${TONES[tone]}`}>
      <Icon />
      <span className="truncate">{label}</span>
    </span>
  );
}
