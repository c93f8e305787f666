import type { ReportedInhibitor } from './inhibitors.ts';

export interface DisplayReading {
  idleMs: number;
  inhibitors: ReportedInhibitor[];
}

export type DisplayAbilities = Pick<Display, 'input' | 'inhibitorSource'>;

/** A connection to a Wayland compositor or an X server. */
export interface Display {
  readonly type: 'wayland' | 'x11';
  readonly isOpen: boolean;
  /** How its input is read, or else why it cannot be, as a sentence. */
  readonly input: { source: string; read: () => Promise<DisplayReading> } | { problem: string };
  /** Null if it does not know of inhibitors. */
  readonly inhibitorSource: string | null;
  close: () => void;
}
