import { z } from 'zod';
import { MAX_DURATION_MS } from '../format/duration.ts';

/** ISO 8601 in UTC. */
export const time = z.iso.datetime();
export const id = z.int().positive();
export const count = z.int().nonnegative();
/** Text that can be passed to a process, which would cut it at a NUL. */
export const processText = z
  .string()
  .refine((value) => !value.includes('\0'), 'must not contain a NUL character');
export const filled = processText.refine((value) => value.trim() !== '', 'must not be empty');
export const span = z.int().positive('must be longer than zero').max(MAX_DURATION_MS);

/** A problem or a warning at a line of a file that a user wrote. */
export const lineMessage = z.object({ line: id, message: z.string() });
export type LineMessage = z.infer<typeof lineMessage>;
