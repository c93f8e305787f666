import { closeSync, openSync } from 'node:fs';
import { spawnWithNode } from '../platform/base/node-spawn.ts';
import type { StartedProcess } from '../platform/base/process-start.ts';
import type { RunContainer } from '../platform/base/run-container.ts';
import { platform } from '../platform/current.ts';
import { planSpawn } from '../platform/spawn-plan.ts';
import type { Launch } from '../tasks/keeper-client/protocol.ts';
import { canWrap, withLowPriority } from './low-priority.ts';
import type { Pipe } from './output-pipes.ts';

export function createContainer(launch: Launch): RunContainer | null {
  const request = {
    marker: launch.marker,
    description: `Lull job ${launch.env.LULL_JOB_ID}`,
    memoryBytes: launch.memoryBytes,
    cpuPercent: launch.cpuPercent,
    lowPriority: launch.lowPriority ?? false,
  };
  return platform.containers?.create(request) ?? null;
}

/** Starts a run's first process. Its output goes to `pipe`, if there is one. An abort rejects, with nothing started. */
export async function startCommand(
  launch: Launch,
  container: RunContainer | null,
  pipe: Pipe | null,
  signal: AbortSignal,
): Promise<StartedProcess> {
  const { env, isShell, inputFile, umask } = launch;
  pipe?.reader.on('error', () => {});
  let inputFd: number | undefined;
  try {
    if (container?.prepare && canWrap(launch)) await container.prepare(signal);
    signal.throwIfAborted();
    const invocation = planSpawn(
      launch.lowPriority ? withLowPriority(launch) : [launch.program, launch.args],
      launch.cwd,
      launch.startsIndirectly,
    );
    if (inputFile) inputFd = openSync(inputFile, 'r');
    const start = { ...invocation, env, isShell, umask, inputFd, outputFd: pipe?.writeFd };
    const started = await (container?.start(start) ??
      platform.startProcess?.(start) ??
      spawnWithNode(start, platform));
    return pipe ? { ...started, streams: [pipe.reader] } : started;
  } catch (error) {
    pipe?.reader.resume();
    throw error;
  } finally {
    if (pipe) closeSync(pipe.writeFd);
    if (inputFd !== undefined) closeSync(inputFd);
  }
}
