import { setImmediate as nextTurn } from 'node:timers/promises';
import { MAX_PAGE } from '../contract/index.ts';
import { makeUp } from '../schedules/backfill.ts';
import { acknowledge, countMisses, CSV_HEADER, listMisses, toCsvLine } from '../schedules/ledger-reader.ts';
import { toPage, type Handlers, type MethodOf } from './context.ts';

export const missedHandlers: Handlers<MethodOf<'missed'>> = {
  'missed.list': ({ system }, { cursor, limit, ...filter }) =>
    toPage(listMisses(system.context, filter, limit + 1, cursor), limit),
  'missed.count': ({ system }, filter) => countMisses(system.context, filter),
  'missed.acknowledge': ({ system }, which) => ({ changed: acknowledge(system.context, which) }),
  'missed.run': ({ system }, { id, latest }) => makeUp(system.context, id, latest),
  'missed.csv': async ({ system }, filter) => {
    let csv = CSV_HEADER;
    for (let beforeId: number | undefined; ; await nextTurn()) {
      const ranges = listMisses(system.context, filter, MAX_PAGE, beforeId);
      csv += ranges.map(toCsvLine).join('');
      if (ranges.length < MAX_PAGE) return csv;
      beforeId = ranges.at(-1)?.id;
    }
  },
};
