/** A failure whose message gives the cause and the fix, so it needs no stack trace. */
export class SetupError extends Error {}

/** @param {string} message */
export function announce(message) {
  console.error(`\n▸ ${message}`);
}

/**
 * Prints a `SetupError` and marks the process as failed. Any other error is a bug, and is thrown again.
 *
 * @param {unknown} error
 */
export function reportFailure(error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}
