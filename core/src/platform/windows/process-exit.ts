import type { ProcessExit } from '../base/process-start.ts';
import { isSessionEnding } from './session-end.ts';
import { checked, CloseHandle, declare, registerCallback, TICKS_PER_MS, type Handle } from './win32.ts';

const RegisterWait = declare<[number[], Handle, bigint, Handle, number, number]>(
  'kernel32',
  'int RegisterWaitForSingleObject(_Out_ intptr *wait, intptr, void *callback, intptr context, uint32 ms, uint32 flags)',
);
const UnregisterWait = declare<[Handle]>('kernel32', 'int UnregisterWait(intptr)');
const GetExitCode = declare<[Handle, number[]]>('kernel32', 'int GetExitCodeProcess(intptr, _Out_ uint32 *)');
const GetProcessTimes = declare<[Handle, number[], number[], number[], number[]]>(
  'kernel32',
  'int GetProcessTimes(intptr, _Out_ int64 *, _Out_ int64 *, _Out_ int64 *kernel, _Out_ int64 *user)',
);

const INFINITE = 0xffff_ffff;
const EXECUTE_ONLY_ONCE = 0x8;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const waiting = new Map<Handle, () => void>();
let callback: bigint | undefined;

function readExit(handle: Handle): ProcessExit {
  const [code, kernel, user] = [[1], [0], [0]] as [[number], [number], [number]];
  GetExitCode(handle, code);
  GetProcessTimes(handle, [0], [0], kernel, user);
  const usage = { cpuMs: Math.round((kernel[0] + user[0]) / TICKS_PER_MS) };
  // Windows sends no signal at a shutdown or logout, and a command that it ends then must not count as having failed.
  if (code[0] !== 0 && isSessionEnding()) {
    setImmediate(() => process.emit('SIGTERM', 'SIGTERM'));
    return { code: null, signal: 'SIGTERM', usage };
  }
  return { code: code[0], signal: null, usage };
}

/** Takes over the handle of a process. Windows' own thread pool waits, so that none of Node's four threads is held. */
export async function awaitProcess(handle: Handle): Promise<ProcessExit> {
  callback ??= registerCallback('void', ['intptr', 'uint8'], (ended: Handle) => waiting.get(ended)?.());
  const onEnd = callback;
  const wait: [Handle] = [0];
  // A callback does not keep this process alive.
  const keepAlive = setInterval(() => {}, LONGEST_TIMER_MS);
  try {
    await new Promise<void>((resolve) => {
      // The callback returns first, so that the pool's thread does not wait for what follows an exit.
      waiting.set(handle, () => void setImmediate(resolve));
      checked(() => RegisterWait(wait, handle, onEnd, handle, INFINITE, EXECUTE_ONLY_ONCE));
    });
    UnregisterWait(wait[0]);
    return readExit(handle);
  } finally {
    clearInterval(keepAlive);
    waiting.delete(handle);
    CloseHandle(handle);
  }
}
