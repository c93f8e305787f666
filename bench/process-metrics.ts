import { readdirSync, readFileSync } from 'node:fs';
import type { App } from '../e2e/support/app.ts';

function megabytes(pid: number, file: string, field: string): number {
  const [, kilobytes] =
    new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? [];
  return Number(kilobytes) / 1024;
}

/** Reads one /proc file for each thread of the process. */
function readThreadFiles(pid: number, file: string): string[] {
  return readdirSync(`/proc/${pid}/task`).flatMap((thread) => {
    try {
      return readFileSync(`/proc/${pid}/task/${thread}/${file}`, 'utf8');
    } catch {
      // The thread has just ended.
      return [];
    }
  });
}

function processTree(pid: number): number[] {
  const children = readThreadFiles(pid, 'children').flatMap((ids) => ids.split(' ').filter(Boolean));
  return [pid, ...children.map(Number).flatMap(processTree)];
}

export function residentMb(pid: number): number {
  return megabytes(pid, 'status', 'VmRSS');
}

/** The most that the process has had resident. NaN once it has ended. */
export function peakMb(pid: number): number {
  try {
    return megabytes(pid, 'status', 'VmHWM');
  } catch {
    return NaN;
  }
}

/** The proportional set size of a process and its descendants, which counts a shared page once. */
export function processTreeMb(pid: number): number {
  return processTree(pid).reduce((sum, member) => sum + megabytes(member, 'smaps_rollup', 'Pss'), 0);
}

/** Returns a function that gives the share of one core, in %, that a process and its descendants have used since this call. */
export function watchCpu(pid: number): () => number {
  const nanoseconds = (): Map<string, number> =>
    new Map(
      processTree(pid).flatMap((member) =>
        readdirSync(`/proc/${member}/task`).map((thread) => [
          thread,
          parseInt(readFileSync(`/proc/${member}/task/${thread}/schedstat`, 'utf8')),
        ]),
      ),
    );
  const [before, beganAt] = [nanoseconds(), performance.now()];
  return () => {
    const used = [...nanoseconds()].reduce((sum, [thread, ns]) => sum + ns - (before.get(thread) ?? 0), 0);
    return used / 1e4 / (performance.now() - beganAt);
  };
}

/** Returns a function that gives the longest stall of the main process's event loop since this call, in ms. */
export async function watchStalls(electron: App['electron']): Promise<() => Promise<number>> {
  const delays = await electron.evaluateHandle(() => {
    const histogram = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 5 });
    histogram.enable();
    return histogram;
  });
  return () => delays.evaluate(({ max }) => max / 1e6);
}
