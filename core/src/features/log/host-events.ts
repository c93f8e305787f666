import type { EngineInfo, Restoration, StopMode } from '../../contract/index.ts';
import { VERSION } from '../../platform/version.ts';
import type { LogEvent } from './engine-log.ts';

const STOP_CAUSES = {
  request: 'on request',
  quit: 'because the app was quit',
  signal: 'because its process was told to end',
  drained: 'because the drain had ended',
  restore: 'for a restore',
  folder: 'because files of its data folder were moved or deleted',
};
export type StopCause = keyof typeof STOP_CAUSES;

export function engineStarted({ host, mode }: EngineInfo): LogEvent {
  const purpose = mode === 'draining' ? ' for a drain' : '';
  return {
    level: 'info',
    event: 'engine.started',
    message: `The ${host} engine started${purpose}, as process ${process.pid} of Lull ${VERSION}.`,
    fields: { version: VERSION, host, mode },
  };
}

export function engineStopped(cause: StopCause, mode: StopMode): LogEvent {
  const message = `The engine stopped ${STOP_CAUSES[cause]}.`;
  return { level: 'info', event: 'engine.stopped', message, fields: { cause, running: mode } };
}

export function startFailed(error: unknown): LogEvent {
  const message = 'The engine could not start.';
  return { level: 'error', event: 'engine.start-failed', message, fields: { version: VERSION }, error };
}

export function stopFailed(error: unknown): LogEvent {
  return { level: 'error', event: 'engine.stop-failed', message: 'The engine did not stop cleanly.', error };
}

/** `loss` is null if the catalog is still in place. */
export function folderChanged(loss: Error | null): LogEvent {
  const message = 'Files of the data folder were moved or deleted.';
  return {
    level: loss ? 'error' : 'warning',
    event: 'folder.changed',
    message,
    ...(loss && { error: loss }),
  };
}

export function catalogRestored({ file, setAside }: Restoration): LogEvent {
  const message = file
    ? `The catalog was restored from ${file}.`
    : 'The catalog was replaced with an empty one.';
  return { level: 'info', event: 'catalog.restored', message, fields: { file, setAside } };
}

export function callFailed(method: string, input: unknown, error: unknown): LogEvent {
  const message = `A call of ${method} failed with an internal error.`;
  return { level: 'error', event: 'api.failed', message, fields: { method }, subject: method, error, input };
}
