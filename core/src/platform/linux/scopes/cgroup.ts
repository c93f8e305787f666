import { readFileSync, writeFileSync } from 'node:fs';
import { tryOr } from '../../../contract/index.ts';

// A cgroup's files are described in the kernel's admin-guide/cgroup-v2.rst. It vanishes soon after its last process.

/** '' if the cgroup is gone, or lacks the controller. */
export function readCgroup(folder: string, file: string): string {
  return tryOr(() => readFileSync(`${folder}/${file}`, 'latin1').trim(), '');
}

export function writeCgroup(folder: string, file: string, value: string): void {
  tryOr(() => writeFileSync(`${folder}/${file}`, value), undefined);
}

/** Reads a file of `name number` lines. */
export function readCounters(folder: string, file: string): Partial<Record<string, number>> {
  const lines = readCgroup(folder, file).matchAll(/^(\S+) (\d+)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
}

export function listCgroup(folder: string): number[] {
  return readCgroup(folder, 'cgroup.procs').split('\n').map(Number).filter(Boolean);
}

export function readCpuMs(folder: string): number | undefined {
  const micros = readCounters(folder, 'cpu.stat').usage_usec;
  return micros === undefined ? undefined : micros / 1000;
}
