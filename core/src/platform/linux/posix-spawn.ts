import { constants } from 'node:fs';
import { getSystemErrorName } from 'node:util';
import { loadKoffi } from '../base/koffi.ts';

interface SpawnRequest {
  file: string;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  inputFd?: number | undefined;
  outputFd: number;
  /** Descriptors that the child must not inherit. */
  closes: number[];
}

/** Each throws the system's error, with its `code`. */
export interface PosixSpawn {
  /** Starts a process in a session of its own, and returns its id. It blocks until the program is loaded. */
  spawn: (request: SpawnRequest) => number;
  openPipe: () => [readFd: number, writeFd: number];
}

const POSIX_SPAWN_SETSIGDEF = 0x04;
const POSIX_SPAWN_SETSIGMASK = 0x08;
const POSIX_SPAWN_SETSID = 0x80;
const O_CLOEXEC = 0o2000000;
/** More than glibc and musl need for the attributes, the file actions or a set of signals. */
const STRUCT_BYTES = 512;

function check(errno: number, what: string): void {
  if (errno === 0) return;
  const code = getSystemErrorName(-errno);
  throw Object.assign(new Error(`spawn ${what} ${code}`), { code });
}

/** It throws where koffi cannot load, or the C library is older than glibc 2.29. */
export function loadPosixSpawn(): PosixSpawn {
  const koffi = loadKoffi();
  const libc = koffi.load(null);
  const declare = (name: string, parameters: string): ((...args: unknown[]) => number) =>
    libc.func(`int ${name}(${parameters})`) as (...args: unknown[]) => number;
  const initActions = declare('posix_spawn_file_actions_init', 'void *');
  const destroyActions = declare('posix_spawn_file_actions_destroy', 'void *');
  const addOpen = declare('posix_spawn_file_actions_addopen', 'void *, int, const char *, int, int');
  const addDup = declare('posix_spawn_file_actions_adddup2', 'void *, int, int');
  const addClose = declare('posix_spawn_file_actions_addclose', 'void *, int');
  const addChdir = declare('posix_spawn_file_actions_addchdir_np', 'void *, const char *');
  const start = declare('posix_spawn', 'void *, const char *, void *, void *, const char **, const char **');
  const pipe2 = declare('pipe2', 'void *, int');

  const attributes = Buffer.alloc(STRUCT_BYTES);
  const flags = POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
  declare('posix_spawnattr_init', 'void *')(attributes);
  check(declare('posix_spawnattr_setflags', 'void *, short')(attributes, flags), 'flags');
  // Node ignores SIGPIPE, and a child would inherit that.
  declare('posix_spawnattr_setsigdefault', 'void *, void *')(attributes, Buffer.alloc(STRUCT_BYTES, 0xff));
  declare('posix_spawnattr_setsigmask', 'void *, void *')(attributes, Buffer.alloc(STRUCT_BYTES));
  const actions = Buffer.alloc(STRUCT_BYTES);
  const results = new Int32Array(2);

  return {
    spawn({ file, argv, cwd, env, inputFd, outputFd, closes }) {
      const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
      initActions(actions);
      try {
        const steps = [
          inputFd === undefined
            ? addOpen(actions, 0, '/dev/null', constants.O_RDONLY, 0)
            : addDup(actions, inputFd, 0),
          addDup(actions, outputFd, 1),
          addDup(actions, outputFd, 2),
          ...closes.map((fd) => addClose(actions, fd)),
          addChdir(actions, cwd),
        ];
        for (const errno of steps) check(errno, file);
        check(start(results, file, actions, attributes, [...argv, null], [...variables, null]), file);
        return Number(results[0]);
      } finally {
        destroyActions(actions);
      }
    },
    openPipe() {
      if (pipe2(results, O_CLOEXEC) !== 0) check(koffi.errno(), 'pipe');
      return [Number(results[0]), Number(results[1])];
    },
  };
}
