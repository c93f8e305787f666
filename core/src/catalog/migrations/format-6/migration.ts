import { EARLIER_PLACEHOLDERS } from './earlier-placeholders.ts';
import { BATCH_LISTS } from './batch-lists.ts';
import { BATCH_RESULTS } from './batch-results.ts';
import { DEPENDENCIES } from './dependencies.ts';
import { HALTS } from './halts.ts';
import { RATES } from './rates.ts';
import { REPLACED_RUNS } from './replaced-runs.ts';
import { TURNS } from './turns.ts';

export const FORMAT_6 = [
  DEPENDENCIES,
  TURNS,
  RATES,
  HALTS,
  REPLACED_RUNS,
  BATCH_LISTS,
  BATCH_RESULTS,
  EARLIER_PLACEHOLDERS,
].join('\n');
