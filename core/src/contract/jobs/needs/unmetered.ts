import type { NeedKind } from './kind.ts';

export const unmetered: NeedKind<{ type: 'unmetered' }> = {
  syntaxes: [{ usage: 'unmetered', label: 'An unmetered connection', parse: () => ({ type: 'unmetered' }) }],
  toText: () => 'unmetered',
  describe: () => 'an unmetered connection',
  describeLapse: () => 'There was no unmetered connection',
  isCostly: () => true,
  onLapse: 'pause',
  async probe(_need, probes) {
    if (!probes.hasNetwork()) return false;
    const isMetered = await probes.readMetered();
    if (isMetered === null) throw new Error('Lull cannot tell whether this connection is metered');
    return !isMetered;
  },
};
