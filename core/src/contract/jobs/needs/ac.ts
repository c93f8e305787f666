import type { NeedKind } from './kind.ts';

export const ac: NeedKind<{ type: 'ac' }> = {
  syntaxes: [{ usage: 'ac', label: 'Mains power', parse: () => ({ type: 'ac' }) }],
  toText: () => 'ac',
  describe: () => 'mains power',
  describeLapse: () => 'The machine was unplugged',
  isCostly: () => false,
  onLapse: 'pause',
  probe: (_need, probes) => probes.isOnMains(),
};
