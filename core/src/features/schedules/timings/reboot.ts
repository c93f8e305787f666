import type { TimingKind } from './timing.ts';

const KEYWORD = '@reboot';

export const reboot: TimingKind = {
  keyword: KEYWORD,
  noun: 'cron expression',
  hint: `Write ${KEYWORD} by itself.`,
  parse(text) {
    if (text.toLowerCase() !== KEYWORD) throw new Error(`nothing may follow ${KEYWORD}`);
    return {
      expression: KEYWORD,
      describe: () => 'When the machine starts',
      warnings: [],
      eventAt: ({ machine, accountedBoot, now }) =>
        machine.isCurrentBoot(accountedBoot) ? null : Math.min(machine.boot().at, now),
    };
  },
};
