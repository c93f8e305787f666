/** `invalid`, `not-found` and `conflict` are the caller's to fix. `damaged`: the catalog must be restored. */
export type ErrorCode = 'invalid' | 'not-found' | 'conflict' | 'unavailable' | 'damaged' | 'internal';

/** An error in the form that is sent between processes. */
export interface ErrorData {
  code: ErrorCode;
  /** What happened, and to what. */
  message: string;
  /** What to do about it. */
  hint: string | null;
}

const KEPT_CHARACTERS_PER_END = 400;
const KEPT_LINES = 60;

/** A message can quote input of any size. Its start names the input and its end gives the cause, so the middle is cut. */
export function abridge(message: string): string {
  return message
    .split('\n')
    .filter((_line, index, lines) => index < KEPT_LINES || index === lines.length - 1)
    .map((line) =>
      line.length > 3 * KEPT_CHARACTERS_PER_END
        ? `${line.slice(0, KEPT_CHARACTERS_PER_END)}…${line.slice(-KEPT_CHARACTERS_PER_END)}`.toWellFormed()
        : line,
    )
    .join('\n');
}

export class LullError extends Error {
  override readonly name = 'LullError';
  readonly code: ErrorCode;
  readonly hint: string | null;

  constructor(code: ErrorCode, message: string, hint: string | null = null, options?: ErrorOptions) {
    super(abridge(message), options);
    this.code = code;
    this.hint = hint && abridge(hint);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system, SQLite or Lull error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Whether the caller is at fault, and not the disk or Lull. */
export function isRefusal(error: unknown): error is LullError {
  return error instanceof LullError && ['invalid', 'not-found', 'conflict'].includes(error.code);
}

export function toErrorData(error: unknown): ErrorData {
  if (error instanceof LullError) return { code: error.code, message: error.message, hint: error.hint };
  return { code: 'internal', message: messageOf(error), hint: 'This is a fault in Lull. Please report it.' };
}

/** Cause and fix on one line. */
export function describeError(error: unknown): string {
  return error instanceof LullError && error.hint ? `${error.message} ${error.hint}` : messageOf(error);
}

/** The result of `read`, or `fallback` if it throws for any reason. */
export function tryOr<Value, const Fallback>(read: () => Value, fallback: Fallback): Value | Fallback {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** The result of `read`, or `fallback` if its file or folder does not exist. Any other error is thrown. */
export function unlessMissing<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return fallback;
    throw error;
  }
}
