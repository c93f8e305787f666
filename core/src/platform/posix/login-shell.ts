import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { homedir } from 'node:os';
import { SECOND, shellName, type ProfileProblem } from '../../contract/index.ts';
import { afterAwake, type Clock } from '../../timers/clock.ts';
import type { LoginShellReading, Variables } from '../base/platform.ts';
import { signal } from '../base/signal.ts';
import { withoutDescriptors } from './descriptors.ts';
import { startIndirectly } from './indirect-start.ts';
import { loginShellOf } from './login-sources.ts';

const TIMEOUT_MS = 10 * SECOND;
const LAST_OUTPUT_MS = SECOND / 2;
const MAX_OUTPUT_LENGTH = 4_000_000;
const MAX_ERRORS_LENGTH = 20_000;
/** A shell gives up on a file at such an error, and then goes on as if it had read it. */
const SYNTAX_ERROR = /(\/[^:\n]+):[^/\n]*(?:syntax error|parse error|unexpected EOF|unmatched )/i;

type Listing = Pick<LoginShellReading, 'variables' | 'umask'>;

interface Attempt {
  /** Null if the shell did not print its variables. */
  listing: Listing | null;
  timedOut: boolean;
  /** The first file in which the shell met a syntax error. */
  brokenFile: string | undefined;
}

/** The delimiters separate the listing from whatever a profile prints. */
function parseListing(printed: string, delimiter: string): Listing | null {
  const [, umask = '', listing = '', rest] = printed.split(delimiter);
  if (rest === undefined) return null;
  const assignments = [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)];
  return {
    variables: Object.fromEntries(assignments.map(([, name, value]) => [name, value])),
    umask: /^[0-7]+\n$/.test(umask) ? parseInt(umask, 8) : undefined,
  };
}

/** With null for `flags`, it runs as csh must: that takes -l only as its sole argument, so it reads the script as input. */
function runShell(shell: string, flags: string[] | null, base: Variables, clock: Clock): Promise<Attempt> {
  const delimiter = randomUUID();
  const mark = `printf ${delimiter}`;
  const script = `/bin/sh -c '${mark}; umask; ${mark}'; /usr/bin/env -0; ${flags ? '' : 'exec '}/bin/sh -c '${mark}'`;
  // Only the child touches the home folder and the shell's program, since `spawn` would hang with their share.
  const enterHome = startIndirectly(base.HOME ?? homedir(), shell, flags ? [...flags, '-c', script] : ['-l']);
  // Detached, an interactive shell cannot take over the terminal that started Lull.
  const child = spawn(...withoutDescriptors(...enterHome), { env: base, cwd: '/', detached: true });
  child.stdin.on('error', () => {}).end(flags ? '' : `${script}\n`);

  return new Promise((resolve) => {
    let [printed, errors, isOver] = ['', '', false];
    let cancelGrace: (() => void) | undefined;
    const finish = (timedOut = false): void => {
      if (isOver) return;
      isOver = true;
      cancelTimeout();
      cancelGrace?.();
      // The pipes stay open, since a daemon that the profile started would die of writing to a closed one.
      for (const handle of [child, child.stdout as Socket, child.stderr as Socket]) handle.unref();
      const brokenFile = SYNTAX_ERROR.exec(errors)?.[1];
      resolve({ listing: parseListing(printed, delimiter), timedOut, brokenFile });
    };
    const giveUp = (timedOut: boolean): void => {
      if (child.pid !== undefined && child.exitCode === null && child.signalCode === null)
        signal(-child.pid, 'SIGKILL');
      finish(timedOut);
    };
    const cancelTimeout = afterAwake(clock, TIMEOUT_MS, () => giveUp(true));
    // Such a daemon also keeps `close` from coming.
    const finishSoon = (): void => {
      if (isOver) return;
      if (child.exitCode !== null && parseListing(printed, delimiter)) setImmediate(finish);
      cancelGrace ??= clock.after(LAST_OUTPUT_MS, () => setImmediate(finish));
    };
    child.once('error', () => finish()).once('close', () => finish());
    child.once('exit', finishSoon);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      errors = (errors + text).slice(0, MAX_ERRORS_LENGTH);
    });
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      if (isOver) return;
      printed += text;
      if (parseListing(printed, delimiter)) finishSoon();
      else if (printed.length > MAX_OUTPUT_LENGTH) giveUp(false);
    });
  });
}

function problemOf({ listing, timedOut, brokenFile }: Attempt, shell: string): ProfileProblem | null {
  if (!listing && timedOut) return { cause: 'timeout', file: null };
  // dash gives its own name in place of the file's.
  if (brokenFile) return { cause: 'syntax', file: brokenFile === shell ? null : brokenFile };
  return listing ? null : { cause: 'ended', file: null };
}

/** If the interactive shell hangs or starts tmux, a non-interactive one is tried. */
export async function readLoginShell(base: Variables, clock: Clock): Promise<LoginShellReading> {
  const shell = loginShellOf(base);
  let problem: ProfileProblem | null = null;
  for (const flags of shellName(shell).endsWith('csh') ? [null, []] : [['-i', '-l'], ['-l']]) {
    const attempt = await runShell(shell, flags, base, clock);
    problem ??= problemOf(attempt, shell);
    if (attempt.listing) return { ...attempt.listing, problem };
  }
  return { variables: null, umask: undefined, problem };
}
