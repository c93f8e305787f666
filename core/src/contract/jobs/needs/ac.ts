import type { NeedKind } from './kind.ts';

export const ac: NeedKind<{ type: 'ac' }> = {
  syntaxes: [{ usage: 'ac', label: 'Mains power', parse: () => ({ type: 'ac' }) }],
  describe: () => 'mains power',
  isCostly: () => false,
  probe: (_need, probes) => probes.isOnMains(),
};
