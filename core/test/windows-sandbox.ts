import { dirname } from 'node:path';
import { listProcesses } from '../src/platform/windows/processes.ts';
import { CloseHandle, declare, OpenProcess, type Handle } from '../src/platform/windows/win32.ts';
import { Sandbox } from './sandbox.ts';

const NtQueryInformationProcess = declare<[Handle, 0, Buffer, number, null]>(
  'ntdll',
  'int NtQueryInformationProcess(intptr, int class, void *info, uint32 size, void *)',
);
const ReadProcessMemory = declare<[Handle, bigint, Buffer, number, null]>(
  'kernel32',
  'int ReadProcessMemory(intptr, void *address, void *into, size_t size, void *)',
);

const QUERY_AND_READ = 0x400 | 0x10;
/** The way from PROCESS_BASIC_INFORMATION to the command line. */
const AT = { environmentBlock: 8, parameters: 0x20, commandLine: 0x70 };

/** Empty if the process has ended, or is another user's. */
function readCommandLine(pid: number): string {
  const handle = OpenProcess(QUERY_AND_READ, 0, pid);
  if (handle === 0) return '';
  const read = (pointer: Buffer, offset: number, size: number): Buffer => {
    const bytes = Buffer.alloc(size);
    ReadProcessMemory(handle, pointer.readBigUInt64LE() + BigInt(offset), bytes, size, null);
    return bytes;
  };
  const basic = Buffer.alloc(48);
  NtQueryInformationProcess(handle, 0, basic, basic.length, null);
  const line = read(read(basic.subarray(AT.environmentBlock), AT.parameters, 8), AT.commandLine, 16);
  const text = read(line.subarray(8), 0, line.readUInt16LE()).toString('utf16le');
  CloseHandle(handle);
  return text;
}

/** On Windows a process is the sandbox's if its command line names the sandbox's folder. */
export class WindowsSandbox extends Sandbox {
  constructor() {
    super();
    const { PATH, ComSpec = '', NODE_PATH = '' } = process.env;
    this.launcher = process.env.LULL_TEST_LAUNCHER ?? this.launcher;
    delete this.env.SHELL;
    Object.assign(this.env, { ComSpec, NODE_PATH, USERPROFILE: this.userHome });
    this.env.PATH = `${dirname(process.execPath)};${PATH}`;
  }

  override processes(): { pid: number; command: string }[] {
    // Node creates a detached process suspended. If it is killed just then, that one never runs, and has one thread.
    const hasBegun = (name: string, threads: number): boolean =>
      name === 'cmd.exe' ? threads > 0 : name === 'node.exe' && threads > 1;
    return listProcesses()
      .filter(({ name, threads }) => hasBegun(name.toLowerCase(), threads))
      .map(({ pid }) => ({ pid, command: readCommandLine(pid) }))
      .filter(({ command }) => command.includes(`${this.root}\\`));
  }

  override keepers(): number[] {
    return this.processes()
      .filter(({ command }) => /keeper(\\main)?\.js/.test(command))
      .map(({ pid }) => pid);
  }
}
