import { SECOND } from '../../contract/index.ts';
import type { Variables } from '../../platform/base/platform.ts';
import { platform } from '../../platform/current.ts';
import type { Clock } from '../../timers/clock.ts';

/** Set by Electron, Chromium or a shell for their own use, or by Lull for one run, or holding Lull's secrets. */
const INTERNAL_VARIABLES =
  /^(ELECTRON_.*|CHROME_(DESKTOP|CRASHPAD_PIPE_NAME)|ORIGINAL_XDG_CURRENT_DESKTOP|NODE_CHANNEL_.*|LULL_(JOB_ID|ATTEMPT|CARRY|RUN|SCHEDULED_FOR|FILE.*|WORKFLOW_ID|OUTPUT|STEPS|REMOTE_(KEY|PASSWORD))|_|SHLVL|PWD|OLDPWD)$/;

function userVariables(env: NodeJS.ProcessEnv): Variables {
  const own = Object.entries(env)
    .filter(([name, value]) => value !== undefined && !INTERNAL_VARIABLES.test(name))
    // Chromium sets this value when it finds no session bus, and it would keep a command from finding one.
    .filter(([name, value]) => name !== 'DBUS_SESSION_BUS_ADDRESS' || value !== 'disabled:');
  return Object.fromEntries(own.map(([name, value]) => [platform.normalizeVariable(name), value ?? '']));
}

interface Reading {
  startedAt: number;
  freshUntil: number;
  variables: Promise<Variables>;
}

/** The user's login-shell environment as it is now. A burst of jobs shares one reading. */
export class LoginEnvironment {
  readonly #base: Variables;
  readonly #clock: Clock;
  #latest: Reading | null = null;

  constructor(base: NodeJS.ProcessEnv, clock: Clock) {
    this.#base = userVariables(base);
    this.#clock = clock;
  }

  /** Never older than the job, so a change to a profile reaches every job added after it. */
  read(jobReadyAt: number): Promise<Variables> {
    const now = this.#clock.now();
    const latest = this.#latest;
    if (latest && jobReadyAt <= latest.startedAt && latest.startedAt <= now && now < latest.freshUntil)
      return latest.variables;

    const reading: Reading = {
      startedAt: now,
      freshUntil: Infinity,
      variables: platform
        .readLoginShell(this.#base, this.#clock)
        .catch(() => this.#base)
        .then((variables) => {
          // A slow shell is run less often, so that it takes about a twentieth of the time.
          const tookMs = this.#clock.now() - now;
          reading.freshUntil = now + tookMs + Math.min(Math.max(20 * tookMs, SECOND), 30 * SECOND);
          return userVariables(variables);
        }),
    };
    this.#latest = reading;
    return reading.variables;
  }
}
