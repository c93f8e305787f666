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

/** Decides whether Electron's idle time is reliable. */
export class IdleClock {
  readonly #display: Display;
  #hasAdvanced = false;

  constructor(display: Display) {
    this.#display = display;
  }

  read({ state, seconds }: IdleSample): IdleReading {
    this.#hasAdvanced ||= seconds > 0;
    const locked = state === 'locked';
    const known = state !== 'unknown' && this.#isReliable();
    return {
      source: known || locked ? 'input' : 'unknown',
      idleMs: known ? Math.max(0, seconds) * SECOND : 0,
      locked,
    };
  }

  #isReliable(): boolean {
    // XWayland receives only the input to its own windows, so a user typing elsewhere would look idle.
    if (this.#display === 'xwayland') return false;
    // Under a compositor that Chromium cannot query, the idle time is always 0.
    return this.#display !== 'wayland' || this.#hasAdvanced;
  }
}
