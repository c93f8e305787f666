import type { Feature } from '../feature.ts';
import { overviewHandlers } from './api.ts';

export const overviewFeature = { api: overviewHandlers } satisfies Feature;
