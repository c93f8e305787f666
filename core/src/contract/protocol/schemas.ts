import { z } from 'zod';

/** ISO 8601 in UTC. */
export const time = z.iso.datetime();
export const id = z.int().positive();
export const count = z.int().nonnegative();
