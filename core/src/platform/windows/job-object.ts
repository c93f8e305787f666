import { cpus } from 'node:os';
import type { Usage } from '../base/process-start.ts';
import { checked, CloseHandle, declare, TICKS_PER_MS, type Handle } from './win32.ts';

const CreateJobObject = declare<[null, string | null]>('kernel32', 'intptr CreateJobObjectW(void *, str16)');
const OpenJobObject = declare<[number, 0, string]>('kernel32', 'intptr OpenJobObjectW(uint32, int, str16)');
const TerminateJobObject = declare<[Handle, number]>('kernel32', 'int TerminateJobObject(intptr, uint32)');
const SetInformation = declare<[Handle, number, Buffer, number]>(
  'kernel32',
  'int SetInformationJobObject(intptr job, int class, void *info, uint32 size)',
);
const QueryInformation = declare<[Handle, number, Buffer, number, null]>(
  'kernel32',
  'int QueryInformationJobObject(intptr job, int class, void *info, uint32 size, void *)',
);
const CreatePort = declare<[-1, 0, 0, 1]>(
  'kernel32',
  'intptr CreateIoCompletionPort(intptr file, intptr port, uintptr key, uint32 threads)',
);
const ReadPort = declare<[Handle, number[], number[], number[], 0]>(
  'kernel32',
  'int GetQueuedCompletionStatus(intptr, _Out_ uint32 *message, _Out_ uintptr *, _Out_ uintptr *, uint32 ms)',
);

const ACCOUNTING = { class: 1, size: 48, userTime: 0, kernelTime: 8 };
const PROCESS_IDS = { class: 3, size: 8 + 8 * 16_384, count: 4, ids: 8 };
const PORT = { class: 7, size: 16, port: 8 };
const LIMITS = { class: 9, size: 144, flags: 16, jobMemory: 120, peakJobMemory: 136 };
const CPU_RATE = { class: 15, size: 8, flags: 0, rate: 4 };
type Information = { class: number; size: number };

const QUERY_AND_TERMINATE = 0x4 | 0x8;
const LIMIT_JOB_MEMORY = 0x200;
/** Or a program that crashes would wait for someone to close a dialog. */
const DIE_ON_UNHANDLED_EXCEPTION = 0x400;
const KILL_ON_JOB_CLOSE = 0x2000;
const ENABLE_HARD_CAP = 0x1 | 0x4;
const MESSAGE_JOB_MEMORY_LIMIT = 10;
const WHOLE_MACHINE = 10_000;

/** Windows takes a limit in hundredths of a percent of all the processors together. */
export function toCpuRate(percentOfCore: number, cores: number): number {
  return Math.min(WHOLE_MACHINE, Math.max(1, Math.round((100 * percentOfCore) / cores)));
}

/**
 * A handle to a job object. None of Lull's lets a process break away: Node and Python put their own children in a job
 * that breaks away silently, which would then take those out of this one too.
 */
export class JobObject {
  readonly handle: Handle;
  #memoryBytes = 0;
  #port: Handle = 0;
  #hitMemoryLimit = false;

  /** Its processes are killed when its last handle closes, however the process that holds it ends. */
  static create(name: string | null): JobObject {
    const job = new JobObject(checked(() => CreateJobObject(null, name)));
    job.#setLimits(KILL_ON_JOB_CLOSE);
    return job;
  }

  static open(name: string): JobObject | null {
    const handle = OpenJobObject(QUERY_AND_TERMINATE, 0, name);
    return handle === 0 ? null : new JobObject(handle);
  }

  private constructor(handle: Handle) {
    this.handle = handle;
  }

  /** Returns whether the limit is in force. Wine accepts one and forgets it, so it is read back. */
  limitMemory(bytes: number): boolean {
    this.#memoryBytes = bytes;
    this.#setLimits(KILL_ON_JOB_CLOSE);
    this.#port = checked(() => CreatePort(-1, 0, 0, 1));
    const port = Buffer.alloc(PORT.size);
    port.writeBigInt64LE(BigInt(this.#port), PORT.port);
    checked(() => SetInformation(this.handle, PORT.class, port, port.length));
    return (this.#query(LIMITS).readUInt32LE(LIMITS.flags) & LIMIT_JOB_MEMORY) !== 0;
  }

  /** Returns whether the limit is in force. A Remote Desktop server that shares out its processors refuses one. */
  limitCpu(percentOfCore: number): boolean {
    const limit = Buffer.alloc(CPU_RATE.size);
    limit.writeUInt32LE(ENABLE_HARD_CAP, CPU_RATE.flags);
    limit.writeUInt32LE(toCpuRate(percentOfCore, cpus().length), CPU_RATE.rate);
    return SetInformation(this.handle, CPU_RATE.class, limit, limit.length) !== 0;
  }

  listMembers(): number[] {
    const list = this.#query(PROCESS_IDS);
    return Array.from({ length: list.readUInt32LE(PROCESS_IDS.count) }, (_, index) =>
      list.readUInt32LE(PROCESS_IDS.ids + 8 * index),
    );
  }

  /** The memory is what was committed. Wine counts nothing, and gives 0 for both. */
  readUsage(): Usage {
    const times = this.#query(ACCOUNTING);
    const ticks = times.readBigInt64LE(ACCOUNTING.userTime) + times.readBigInt64LE(ACCOUNTING.kernelTime);
    const peakBytes = Number(this.#query(LIMITS).readBigUInt64LE(LIMITS.peakJobMemory));
    return peakBytes === 0 ? {} : { cpuMs: Math.round(Number(ticks) / TICKS_PER_MS), peakBytes };
  }

  /** Whether Windows has refused a process memory. Call it now and then: every start and exit also queues a message. */
  hitMemoryLimit(): boolean {
    const message = [0];
    while (this.#port !== 0 && ReadPort(this.#port, message, [0], [0], 0) !== 0)
      if (message[0] === MESSAGE_JOB_MEMORY_LIMIT) this.#hitMemoryLimit = true;
    return this.#hitMemoryLimit;
  }

  kill(): void {
    TerminateJobObject(this.handle, 1);
  }

  /** Lets its processes outlive its last handle. */
  spareMembers(): void {
    this.#setLimits(0);
  }

  close(): void {
    CloseHandle(this.handle);
    if (this.#port !== 0) CloseHandle(this.#port);
    this.#port = 0;
  }

  #setLimits(flags: number): void {
    const limits = Buffer.alloc(LIMITS.size);
    const memory = this.#memoryBytes > 0 ? LIMIT_JOB_MEMORY : 0;
    limits.writeUInt32LE(flags | memory | DIE_ON_UNHANDLED_EXCEPTION, LIMITS.flags);
    limits.writeBigUInt64LE(BigInt(this.#memoryBytes), LIMITS.jobMemory);
    checked(() => SetInformation(this.handle, LIMITS.class, limits, limits.length));
  }

  #query(information: Information): Buffer {
    const answer = Buffer.alloc(information.size);
    checked(() => QueryInformation(this.handle, information.class, answer, answer.length, null));
    return answer;
  }
}
