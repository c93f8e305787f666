import { toIso, type Profile } from '../../contract/index.ts';
import type { LoginShellReading, Variables } from '../../platform/base/platform.ts';
import { platform } from '../../platform/current.ts';
import type { Clock } from '../../timers/clock.ts';
import { listProfileFiles } from './included-files.ts';
import { MISSING, readStamps, type Stamps } from './stamps.ts';
import { hasLiveAgent } from './started-agent.ts';

/** Set by Electron, Chromium or a shell for their own use, or by Lull for one run, or holding Lull's secrets. */
const INTERNAL_VARIABLES =
  /^(ELECTRON_.*|CHROME_(DESKTOP|CRASHPAD_PIPE_NAME)|ORIGINAL_XDG_CURRENT_DESKTOP|NODE_CHANNEL_.*|LULL_(JOB_ID|ATTEMPT|CARRY|RUN|SCHEDULED_FOR|FILE.*|WORKFLOW_ID|OUTPUT|STEPS|REMOTE_(KEY|PASSWORD))|_|SHLVL|PWD|OLDPWD)$/;

export function userVariables(env: NodeJS.ProcessEnv): Variables {
  const own = Object.entries(env)
    .filter(([name, value]) => value !== undefined && !INTERNAL_VARIABLES.test(name))
    // Chromium sets this value when it finds no session bus, and it would keep a command from finding one.
    .filter(([name, value]) => name !== 'DBUS_SESSION_BUS_ADDRESS' || value !== 'disabled:');
  return Object.fromEntries(own.map(([name, value]) => [platform.normalizeVariable(name), value ?? '']));
}

/** What jobs get from the profile, and what it rested on. */
export interface ProfileReading {
  variables: Variables;
  umask: number | undefined;
  profile: Profile;
  /** Of the profile's files. */
  files: Stamps;
  /** Of those and the session's. */
  stamps: Stamps;
  hadAgent: boolean;
  /** One of the shell's own files changed while it ran. */
  wasEdited: boolean;
}

function inUseAfter(read: LoginShellReading, earlier: ProfileReading | null): Profile['inUse'] {
  if (read.variables) return read.problem ? 'part' : 'whole';
  return earlier && earlier.profile.inUse !== 'none' ? 'earlier' : 'none';
}

/** Runs the login shell. If that gives nothing, the earlier reading's variables are better than none. */
export async function readProfile(
  base: Variables,
  earlier: ProfileReading | null,
  clock: Clock,
): Promise<ProfileReading> {
  const { shell = null, startupFiles = [] } = platform.loginSources?.(base) ?? {};
  const before = await readStamps(startupFiles.filter((path) => !path.includes('*')));
  const read = await platform.readLoginShell(base, clock).catch((): LoginShellReading => ({
    variables: null,
    umask: undefined,
    problem: { cause: 'ended', file: null },
  }));
  const { variables, umask } = read.variables
    ? { variables: userVariables(read.variables), umask: read.umask }
    : (earlier ?? { variables: base, umask: undefined });

  const sources = platform.loginSources?.({ ...variables, SHELL: shell ?? '' });
  // A profile may write a file that it includes, so those are stamped afterwards. The shell's own files were stamped
  // before, so that an edit during the reading is not missed. If that happens twice running, the profile makes it.
  const included = await readStamps(await listProfileFiles(sources?.startupFiles ?? [], variables));
  const wasEdited = [...before].some(([path, stamp]) => (included.get(path) ?? stamp) !== stamp);
  const files = new Map(earlier?.wasEdited ? [...before, ...included] : [...included, ...before]);
  return {
    variables,
    umask,
    files,
    wasEdited,
    stamps: new Map([...files, ...(await readStamps(sources?.sessionFiles ?? []))]),
    hadAgent: hasLiveAgent(variables),
    profile: {
      shell,
      readAt: toIso(clock.now()),
      umask: umask?.toString(8).padStart(3, '0') ?? null,
      files: [...files].flatMap(([path, stamp]) => (stamp === MISSING ? [] : [path])),
      problem: read.problem,
      inUse: inUseAfter(read, earlier),
    },
  };
}
