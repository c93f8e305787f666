import { HOURS } from './hours.ts';
import { USAGE } from './usage.ts';

export const FORMAT_4 = [USAGE, HOURS].join('\n');
