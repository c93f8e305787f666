import { SECOND } from '../../contract/index.ts';
import type { Clock } from '../../timers/clock.ts';
import { readLoginShell, type Variables } from './login-shell.ts';

/** Set by Electron, Chromium or a shell for their own use, or by Lull for one run, or secrets of Lull's. */
const NOT_THE_USERS =
  /^(ELECTRON_.*|CHROME_(DESKTOP|CRASHPAD_PIPE_NAME)|ORIGINAL_XDG_CURRENT_DESKTOP|NODE_CHANNEL_.*|LULL_(JOB_ID|ATTEMPT|CARRY|RUN|SCHEDULED_FOR|FILE.*|WORKFLOW_ID|OUTPUT|STEPS|REMOTE_(KEY|PASSWORD))|_|SHLVL|PWD|OLDPWD)$/;

function usersOwn(env: NodeJS.ProcessEnv): Variables {
  const own = Object.entries(env)
    .filter(([name, value]) => value !== undefined && !NOT_THE_USERS.test(name))
    // Chromium's way of saying that it found no session bus, which would keep a command from finding one.
    .filter(([name, value]) => name !== 'DBUS_SESSION_BUS_ADDRESS' || value !== 'disabled:');
  // Windows spells it Path.
  return Object.fromEntries(
    own.map(([name, value]) => [
      /^path$/i.test(name) && process.platform === 'win32' ? 'PATH' : name,
      value ?? '',
    ]),
  );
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
    this.#base = usersOwn(base);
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
      variables: readLoginShell(this.#base, this.#clock)
        .catch(() => this.#base)
        .then((variables) => {
          // A slow shell is asked less often, so that reading it takes about a twentieth of the time.
          const tookMs = this.#clock.now() - now;
          reading.freshUntil = now + tookMs + Math.min(Math.max(20 * tookMs, SECOND), 30 * SECOND);
          return usersOwn(variables);
        }),
    };
    this.#latest = reading;
    return reading.variables;
  }
}
