import { USAGE } from './usage.ts';

export const FORMAT_4 = [USAGE].join('\n');
