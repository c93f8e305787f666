import type { EngineLog } from './engine-log.ts';

/**
 * Records uncaught exceptions and unhandled rejections until the returned function is called. It only observes: a
 * listener for `uncaughtException` or `unhandledRejection` would keep the process from ending.
 */
export function logUncaught(log: EngineLog): () => void {
  function record(error: unknown, origin: NodeJS.UncaughtExceptionOrigin): void {
    const what = origin === 'unhandledRejection' ? 'An unhandled rejection' : 'An uncaught exception';
    const message = `${what} occurred.`;
    log.record({ level: 'error', event: 'process.uncaught', message, fields: { origin }, error });
  }

  // Electron only warns of an unhandled rejection. Of its two warnings, the plain Error has the reason as its message.
  function onWarning(warning: Error): void {
    if (warning.name !== 'UnhandledPromiseRejectionWarning' || warning.constructor !== Error) return;
    const [, name, message] = /^(\w*Error): ([^]*?)(?:\n {4}at .*)+$/.exec(warning.message) ?? [];
    const reason = name
      ? Object.assign(new Error(message), { name, stack: warning.message })
      : warning.message;
    record(reason, 'unhandledRejection');
  }

  const flush = (): void => log.flush();
  process.on('uncaughtExceptionMonitor', record).on('warning', onWarning).on('exit', flush);
  return () =>
    void process.off('uncaughtExceptionMonitor', record).off('warning', onWarning).off('exit', flush);
}
