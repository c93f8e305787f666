import { RATES } from './rates.ts';

export const FORMAT_6 = [RATES].join('\n');
