import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { platform } from './current.ts';

/** Passes a pipe to a process that reads and drops its data, so that its writers can outlive this process. */
export function discardStream(stream: Readable): void {
  if (platform.discardStream) return platform.discardStream(stream);
  const sink = spawn('cat', { stdio: [stream, 'ignore', 'ignore'], detached: true, cwd: '/' });
  sink.once('spawn', () => stream.destroy()).once('error', () => stream.resume());
  sink.unref();
}
