import { closeSync, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { devNull } from 'node:os';
import type { Spawn } from '../base/platform.ts';
import type { ProcessStart, StartedProcess } from '../base/process-start.ts';
import { enterShare, isBatchFile, isForCmd, viaCmd } from './cmd.ts';
import { joinCommandLine, readVariable, toEnvironmentBlock } from './command-line.ts';
import { awaitProcess } from './process-exit.ts';
import { startCandidates } from './programs.ts';
import { checked, CloseHandle, declare, koffi, type Handle } from './win32.ts';

const uvPipe = declare<[Buffer, number, 0]>(null, 'int uv_pipe(void *fds, int readFlags, int writeFlags)');
const handleOf = declare<[fd: number]>(null, 'intptr uv_get_osfhandle(int)');
const GetFileAttributes = declare<[string]>('kernel32', 'int GetFileAttributesW(str16)');
const SetHandleInformation = declare<[Handle, 1, 1]>(
  'kernel32',
  'int SetHandleInformation(intptr, uint32 mask, uint32 flags)',
);
const InitializeAttributes = declare<[Buffer, number, 0, number[]]>(
  'kernel32',
  'int InitializeProcThreadAttributeList(void *list, uint32 count, uint32, _Inout_ size_t *size)',
);
const UpdateAttribute = declare<[Buffer, 0, number, Buffer, number, null, null]>(
  'kernel32',
  'int UpdateProcThreadAttribute(void *list, uint32, uintptr key, void *value, size_t size, void *, void *)',
);
const DeleteAttributes = declare<[Buffer]>('kernel32', 'void DeleteProcThreadAttributeList(void *)');
const CreateProcess = declare<[string, Buffer, null, null, 1, number, Buffer, string, Buffer, Buffer]>(
  'kernel32',
  'int CreateProcessW(str16 file, void *line, void *, void *, int inherit, uint32 flags, void *env, str16 cwd, void *startup, void *created)',
);

const UV_NONBLOCK_PIPE = 0x40;
const ATTRIBUTE_DIRECTORY = 0x10;
const HANDLE_LIST = 0x2_0002;
const JOB_LIST = 0x2_000d;
const ATTRIBUTES_SIZE = 256;
const STARTUP = { size: 112, flags: 60, input: 80, output: 88, error: 96, attributes: 104 };
const CREATED = { size: 24, process: 0, thread: 8, pid: 16 };
/** The window to show is left at 0, which is SW_HIDE. */
const USE_SHOW_WINDOW_AND_HANDLES = 0x1 | 0x100;
const IDLE_PRIORITY_CLASS = 0x40;
const UNICODE_ENVIRONMENT = 0x400;
const EXTENDED_STARTUPINFO = 0x8_0000;
const NO_WINDOW = 0x800_0000;

interface Placement {
  job: Handle;
  /** The processes that it starts inherit this. */
  lowPriority: boolean;
}

/** `stat` fails on the aliases through which Store apps such as python.exe are started. */
function findFile({ program, cwd, env }: Spawn): string {
  // The answer for a missing file has every bit set.
  const file = startCandidates(program, cwd, readVariable(env, 'PATH')).find(
    (each) => (GetFileAttributes(each) & ATTRIBUTE_DIRECTORY) === 0,
  );
  if (file === undefined) throw Object.assign(new Error(`${program} was not found`), { code: 'ENOENT' });
  return file;
}

function planStart(start: ProcessStart): Spawn & { line: string } {
  if ([start.program, ...start.args, ...Object.entries(start.env).flat()].some((text) => text.includes('\0')))
    throw Object.assign(new Error('A command cannot hold a NUL character'), { code: 'EINVAL' });
  const found = { ...start, program: findFile(start) };
  const isBatch = isBatchFile(found.program);
  if (!isBatch && !(start.isShell && isForCmd(start.args)))
    return { ...found, line: joinCommandLine(start.program, start.args, false) };
  const cmd = enterShare(isBatch ? viaCmd(found) : found);
  const program = findFile(cmd);
  return { ...cmd, program, line: joinCommandLine(program, cmd.args, true) };
}

/** Unlike a small `Buffer.alloc`, its address stays the same, and Windows keeps pointers to these. */
const pinned = (size: number): Buffer => Buffer.allocUnsafeSlow(size).fill(0);

function toHandleArray(handles: Handle[]): Buffer {
  const array = pinned(8 * handles.length);
  for (const [index, handle] of handles.entries()) array.writeBigInt64LE(BigInt(handle), 8 * index);
  return array;
}

/** Calls `create` with a STARTUPINFOEX whose process is born in the job, and inherits these two handles and no other. */
function withStartup<T>(job: Handle, input: Handle, output: Handle, create: (startup: Buffer) => T): T {
  const attributes = pinned(ATTRIBUTES_SIZE);
  const values = new Map([
    [HANDLE_LIST, toHandleArray([input, output])],
    [JOB_LIST, toHandleArray([job])],
  ]);
  checked(() => InitializeAttributes(attributes, values.size, 0, [attributes.length]));
  try {
    for (const handle of [input, output]) checked(() => SetHandleInformation(handle, 1, 1));
    for (const [key, value] of values)
      checked(() => UpdateAttribute(attributes, 0, key, value, value.length, null, null));
    const startup = Buffer.alloc(STARTUP.size);
    startup.writeUInt32LE(startup.length);
    startup.writeUInt32LE(USE_SHOW_WINDOW_AND_HANDLES, STARTUP.flags);
    startup.writeBigInt64LE(BigInt(input), STARTUP.input);
    startup.writeBigInt64LE(BigInt(output), STARTUP.output);
    startup.writeBigInt64LE(BigInt(output), STARTUP.error);
    startup.writeBigUInt64LE(koffi().address(attributes), STARTUP.attributes);
    return create(startup);
  } finally {
    DeleteAttributes(attributes);
    // This use keeps the values from being collected while the list points to them.
    values.clear();
  }
}

function openPipe(): { reader: Socket; writeFd: number } {
  const fds = Buffer.alloc(8);
  const error = uvPipe(fds, UV_NONBLOCK_PIPE, 0);
  if (error !== 0) throw new Error(`No pipe could be made for its output (error ${error})`);
  const reader = new Socket({ fd: fds.readInt32LE(0), readable: true, writable: false });
  return { reader: reader.on('error', () => {}), writeFd: fds.readInt32LE(4) };
}

/**
 * Starts a process that is in a job object from its first instruction, which Node's `spawn` cannot do. Its standard
 * output and error share one pipe, which keeps their order.
 */
export function createProcess(start: ProcessStart, { job, lowPriority }: Placement): StartedProcess {
  const { program, line, cwd, env } = planStart(start);
  const flags =
    UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO | NO_WINDOW | (lowPriority ? IDLE_PRIORITY_CLASS : 0);
  const lineText = Buffer.from(`${line}\0`, 'utf16le');
  const envText = Buffer.from(toEnvironmentBlock(env), 'utf16le');
  const created = Buffer.alloc(CREATED.size);
  const inputFd = start.inputFd ?? openSync(devNull, 'r');
  let pipe: ReturnType<typeof openPipe> | undefined;
  try {
    const outputFd = start.outputFd ?? (pipe = openPipe()).writeFd;
    withStartup(job, handleOf(inputFd), handleOf(outputFd), (startup) =>
      checked(() => CreateProcess(program, lineText, null, null, 1, flags, envText, cwd, startup, created)),
    );
  } catch (error) {
    pipe?.reader.destroy();
    throw error;
  } finally {
    if (pipe) closeSync(pipe.writeFd);
    if (start.inputFd === undefined) closeSync(inputFd);
  }
  CloseHandle(created.readUInt32LE(CREATED.thread));
  return {
    pid: created.readUInt32LE(CREATED.pid),
    streams: pipe ? [pipe.reader] : [],
    exit: awaitProcess(created.readUInt32LE(CREATED.process)),
  };
}
