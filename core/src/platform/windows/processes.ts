import type { ProcessEntry, ProcessId } from '../base/process-listing.ts';
import type { ProcessUsage } from '../base/process-usage.ts';
import { plainProgramName } from '../base/program-name.ts';
import { signal } from '../base/signal.ts';
import { declare, koffi, TICKS_PER_MS } from './win32.ts';

const NtQuerySystemInformation = declare<[number, Buffer, number, number[]]>(
  'ntdll',
  'uint32 NtQuerySystemInformation(int class, void *info, uint32 size, _Out_ uint32 *needed)',
);

const SYSTEM_PROCESS_INFORMATION = 5;
const STATUS_INFO_LENGTH_MISMATCH = 0xc0000004;
const AT = {
  next: 0,
  threads: 4,
  created: 32,
  userTime: 40,
  kernelTime: 48,
  nameLength: 56,
  name: 64,
  pid: 80,
  parent: 88,
  workingSet: 144,
};

interface WindowsProcess extends ProcessUsage {
  /** The program's file name, such as `restic.exe`. */
  name: string;
  threads: number;
}

let tableBytes = 256 * 1024;

/** Unlike opening each process, this also shows those of other users and of an administrator. */
function readTable(): Buffer {
  for (;;) {
    const table = Buffer.allocUnsafeSlow(tableBytes);
    const needed = [0];
    const status = NtQuerySystemInformation(SYSTEM_PROCESS_INFORMATION, table, table.length, needed);
    if (status === 0) return table;
    if (status !== STATUS_INFO_LENGTH_MISMATCH)
      throw new Error(`Windows did not list its processes (status 0x${status.toString(16)})`);
    tableBytes = 2 * Math.max(tableBytes, needed[0] ?? 0);
  }
}

/** Cut to whole microseconds, because identities that were stored from WMI have no more and must stay equal. */
export function formatStart(fileTime: bigint): string {
  return String(fileTime - (fileTime % 10n));
}

export function listProcesses(): WindowsProcess[] {
  const table = readTable();
  const address = koffi().address(table);
  const processes: WindowsProcess[] = [];
  for (let at = 0, next = -1; next !== 0; at += next) {
    const field = (offset: number): bigint => table.readBigUInt64LE(at + offset);
    const nameBytes = table.readUInt16LE(at + AT.nameLength);
    const nameAt = nameBytes === 0 ? 0 : Number(field(AT.name) - address);
    const threads = table.readUInt32LE(at + AT.threads);
    processes.push({
      pid: Number(field(AT.pid)),
      parent: Number(field(AT.parent)),
      session: 0,
      threads,
      zombie: threads === 0,
      start: formatStart(field(AT.created)),
      name: table.toString('utf16le', nameAt, nameAt + nameBytes),
      cpuMs: Number(field(AT.userTime) + field(AT.kernelTime)) / TICKS_PER_MS,
      residentBytes: Number(field(AT.workingSet)),
    });
    next = table.readUInt32LE(at + AT.next);
  }
  // Process 0 stands for the processors' idle time.
  return processes.filter(({ pid }) => pid !== 0);
}

export async function findByName(name: string): Promise<number[]> {
  const wanted = plainProgramName(name);
  return listProcesses()
    .filter((entry) => !entry.zombie && plainProgramName(entry.name) === wanted)
    .map(({ pid }) => pid);
}

/** An orphan keeps its dead parent's id, which a later process can have taken. */
export function isChildOf(entry: ProcessEntry, parent: ProcessId): boolean {
  return entry.parent === parent.pid && BigInt(entry.start) >= BigInt(parent.start);
}

/** The processes with these ids and their descendants, each before its children. */
export function listTrees(roots: number[]): WindowsProcess[] {
  const table = listProcesses();
  const found = new Set(table.filter(({ pid }) => roots.includes(pid)));
  for (const member of found) for (const entry of table) if (isChildOf(entry, member)) found.add(entry);
  return [...found];
}

export function killTree(pid: number): void {
  const killed: ProcessId[] = [];
  for (let found = listTrees([pid]); found.length > 0;) {
    for (const entry of found) signal(entry.pid, 'SIGKILL');
    killed.push(...found);
    // One of them may have started another since the listing.
    const parents = found;
    const isNew = (entry: ProcessEntry): boolean => !killed.some((each) => each.pid === entry.pid);
    found = listProcesses().filter((entry) => isNew(entry) && parents.some((each) => isChildOf(entry, each)));
  }
}
