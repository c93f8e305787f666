import { SECOND, type IdleReading } from '@lull/core/internal/contract';

export type Display = 'wayland' | 'xwayland' | 'other';

export interface IdleSample {
  state: 'active' | 'idle' | 'locked' | 'unknown';
  seconds: number;
}

/** `ozonePlatform` is the value of Chromium's switch, which is empty where it was not given. */
export function displayOf(env: NodeJS.ProcessEnv, ozonePlatform: string): Display {
  if (ozonePlatform === 'wayland') return 'wayland';
  if (env.XDG_SESSION_TYPE !== 'wayland') return 'other';
  return ozonePlatform === 'x11' ? 'xwayland' : 'wayland';
}

/** Decides how far Electron's idle time can be believed. */
export class IdleClock {
  readonly #display: Display;
  #hasMoved = false;

  constructor(display: Display) {
    this.#display = display;
  }

  read({ state, seconds }: IdleSample): IdleReading {
    this.#hasMoved ||= seconds > 0;
    const locked = state === 'locked';
    const known = state !== 'unknown' && this.#canTell();
    return {
      source: known || locked ? 'input' : 'unknown',
      idleMs: known ? Math.max(0, seconds) * SECOND : 0,
      locked,
    };
  }

  #canTell(): boolean {
    // XWayland hears only the input that goes to its own windows, so someone typing elsewhere looks idle.
    if (this.#display === 'xwayland') return false;
    // Under a compositor that Chromium cannot ask, the idle time is 0 for ever.
    return this.#display !== 'wayland' || this.#hasMoved;
  }
}
