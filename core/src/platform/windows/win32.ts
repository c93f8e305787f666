import { LullError, messageOf } from '../../contract/index.ts';
import { loadKoffi } from '../base/koffi.ts';

// The structures in this folder are read and written at the offsets of 64-bit Windows.

/** Declared as `intptr`, so that null is 0 and INVALID_HANDLE_VALUE is -1. */
export type Handle = number;
type Pointer = Buffer | bigint | null;
type Argument = Pointer | string | number | number[];

/** Times are counted in ticks of 100 ns. */
export const TICKS_PER_MS = 10_000;

/** Node's codes for the errors that `describeSpawnFailure` explains. */
const CODES: Record<number, string> = { 2: 'ENOENT', 3: 'ENOENT', 206: 'E2BIG', 267: 'ENOENT' };
const FROM_SYSTEM_WITHOUT_INSERTS = 0x1200;

let loaded: ReturnType<typeof loadKoffi> | undefined;

/** Without it no process can be identified or held in a job object, so nothing may run. */
export function koffi(): ReturnType<typeof loadKoffi> {
  try {
    if (process.arch === 'ia32') throw new Error('this is a 32-bit Node');
    return (loaded ??= loadKoffi());
  } catch (error) {
    throw new LullError(
      'unavailable',
      `Lull cannot call Windows, because koffi did not load: ${messageOf(error)}.`,
      'Install Lull again on a 64-bit Node, with its optional dependencies.',
    );
  }
}

/** A function of a DLL, or of this program if `library` is null. It is looked up when it is first called. */
export function declare<Args extends Argument[]>(
  library: string | null,
  prototype: string,
): (...args: Args) => number {
  let call: ((...args: Args) => number) | undefined;
  return (...args) => (call ??= koffi().load(library).func(prototype))(...args);
}

/** A pointer through which Windows can call `callback` until it is passed to `koffi().unregister`. */
export function registerCallback(
  result: string,
  parameters: string[],
  callback: (...args: never[]) => unknown,
): bigint {
  return koffi().register(callback, koffi().pointer(koffi().proto(result, parameters)));
}

const GetLastError = declare<[]>('kernel32', 'uint32 GetLastError()');
const FormatMessage = declare<[number, null, number, number, Buffer, number, null]>(
  'kernel32',
  'uint32 FormatMessageW(uint32 flags, void *, uint32 id, uint32 language, void *text, uint32 size, void *)',
);
export const CloseHandle = declare<[Handle]>('kernel32', 'int CloseHandle(intptr)');
export const OpenProcess = declare<[access: number, inherit: 0, pid: number]>(
  'kernel32',
  'intptr OpenProcess(uint32, int, uint32)',
);

/** Makes a call that returns 0 when it fails, and throws Windows' own words for that. */
export function checked(call: () => number): number {
  // Looking GetLastError up would overwrite the error, so it is called once before.
  GetLastError();
  const result = call();
  if (result !== 0) return result;
  const errno = GetLastError();
  const text = Buffer.alloc(1024);
  const length = FormatMessage(FROM_SYSTEM_WITHOUT_INSERTS, null, errno, 0, text, text.length / 2, null);
  const words = text.toString('utf16le', 0, 2 * length).replace('%1', 'It');
  const message = `${words.replace(/\.?\s*$/, '')} (Windows error ${errno})`.trim();
  throw Object.assign(new Error(message), { errno, code: CODES[errno] ?? `WIN${errno}` });
}
