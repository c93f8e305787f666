import { BATCH_LISTS } from './batch-lists.ts';
import { RATES } from './rates.ts';
import { REPLACED_RUNS } from './replaced-runs.ts';

export const FORMAT_6 = [RATES, REPLACED_RUNS, BATCH_LISTS].join('\n');
