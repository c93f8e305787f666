import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { codeOf } from '../../contract/index.ts';
import { defaults } from '../base/defaults.ts';
import type { PidScope } from '../base/platform.ts';
import type { ProcessEntry } from '../base/process-listing.ts';
import { readKernelFile } from './kernel-file.ts';

interface LinuxProcess extends ProcessEntry {
  /** Its processor time plus that of the children it has waited for, in ticks of 10 ms. */
  cpuTicks: number;
  residentPages: number;
}

/** Empty if the process has ended or is another user's. Any other error, such as EMFILE, says nothing of it and is thrown. */
export function readProcessFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')) return '';
    throw error;
  }
}

export function findProcess(pid: number): LinuxProcess | null {
  const stat = readProcessFile(pid, 'stat');
  if (!stat) return null;
  // The program's name comes in brackets and may itself contain brackets and spaces. See proc_pid_stat(5).
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    pid,
    parent: Number(fields[1]),
    session: Number(fields[3]),
    start: fields[19] ?? '',
    zombie: (fields[0] === 'Z' || fields[0] === 'X') && fields[17] === '1',
    cpuTicks: fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0),
    residentPages: Number(fields[21]),
  };
}

export function listProcesses(): LinuxProcess[] {
  return readdirSync('/proc').flatMap((name) =>
    /^\d+$/.test(name) ? (findProcess(Number(name)) ?? []) : [],
  );
}

export function readPidScope(): PidScope {
  try {
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return { boot, namespace: readlinkSync('/proc/self/ns/pid') };
  } catch {
    return defaults.readPidScope();
  }
}

export function countForks(): number | null {
  return Number(/^processes (\d+)/m.exec(readKernelFile('/proc/stat'))?.[1]) || null;
}

/** Ids are assigned in a cycle, so none is reused until most of the others have been used. */
export function noIdReusedSince(forks: number): boolean {
  const [now, ids] = [countForks(), Number(readKernelFile('/proc/sys/kernel/pid_max'))];
  return now !== null && ids > 0 && now - forks < ids / 2;
}

export function startedWith(pid: number, variable: string): boolean {
  return `\0${readProcessFile(pid, 'environ')}`.includes(`\0${Buffer.from(variable).toString('latin1')}\0`);
}
