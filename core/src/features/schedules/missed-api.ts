import { setImmediate as nextTurn } from 'node:timers/promises';
import { MAX_PAGE } from '../../contract/index.ts';
import type { ApiHandlers, MethodOf } from '../feature.ts';
import { toPage } from '../paging.ts';
import { makeUp } from './backfill.ts';
import { scheduleContext } from './context.ts';
import { acknowledge, countMisses, CSV_HEADER, listMisses, toCsvLine } from './ledger-reader.ts';

export const missedHandlers: ApiHandlers<MethodOf<'missed'>> = {
  'missed.list': (runtime, { cursor, limit, ...filter }) =>
    toPage(listMisses(scheduleContext(runtime), filter, limit + 1, cursor), limit),
  'missed.count': (runtime, filter) => countMisses(runtime.context, filter),
  'missed.acknowledge': (runtime, which) => ({ changed: acknowledge(runtime.context, which) }),
  'missed.run': (runtime, { id, latest }) => makeUp(scheduleContext(runtime), id, latest),
  'missed.csv': async (runtime, filter) => {
    let csv = CSV_HEADER;
    for (let beforeId: number | undefined; ; await nextTurn()) {
      const ranges = listMisses(scheduleContext(runtime), filter, MAX_PAGE, beforeId);
      csv += ranges.map(toCsvLine).join('');
      if (ranges.length < MAX_PAGE) return csv;
      beforeId = ranges.at(-1)?.id;
    }
  },
};
