import type { PlantedFault } from './planted.ts';

export const PLANTED_RECEIPT_FAULTS: PlantedFault[] = [
  {
    fault: 'A wait for a lock is not recorded, and passes for one for a slot',
    breaks: 'a receipt gives true causes',
    file: 'features/receipts/list-holds.ts',
    right: 'WHERE EXISTS (SELECT 1 FROM lock_lanes',
    wrong: 'WHERE 0 AND EXISTS (SELECT 1 FROM lock_lanes',
  },
  {
    fault: 'A receipt takes a sleep for a time in which Lull was off',
    breaks: 'a receipt gives true causes',
    file: 'features/receipts/waits.ts',
    right: `why === 'asleep' ? 'asleep' : 'off'`,
    wrong: `'off'`,
  },
  {
    fault: 'A receipt counts a cause from before its job was due',
    breaks: 'a receipt adds up',
    file: 'features/receipts/layers.ts',
    right: 'Math.max(part.from, at)',
    wrong: 'Number.isFinite(part.from) ? part.from : at',
  },
];
