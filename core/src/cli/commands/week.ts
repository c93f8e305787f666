import {
  describeRecorded,
  describeShortHistory,
  describeWeek,
  describeWeekBasis,
  MACHINE_STATE_WORDS,
  WEEKDAYS,
  type MachineState,
  type Week,
} from '../../contract/index.ts';
import type { LullCommand } from './lull-command.ts';

const SIGNS: Record<MachineState | 'unrecorded', string> = {
  'in-use': '#',
  idle: '=',
  running: '+',
  asleep: 'z',
  off: '.',
  unrecorded: '?',
};

function drawWeek(week: Week): string {
  const { days, history, zone } = week;
  if (!days)
    return `There is too little history to show this machine's week. ${describeShortHistory(history)}`;
  const axis = Array.from({ length: 8 }, (_, index) => String(index * 3).padStart(2, '0'));
  const rows = days.map((hours, day) => {
    const signs = hours.map(({ usual }) => SIGNS[usual ?? 'unrecorded'].repeat(2));
    return `${WEEKDAYS[day]?.slice(0, 3)}  ${signs.join('')}`;
  });
  const shown = new Set(days.flat().map(({ usual }) => usual ?? 'unrecorded'));
  const legend = (Object.keys(SIGNS) as (keyof typeof SIGNS)[])
    .filter((state) => shown.has(state))
    .map((state) => `${SIGNS[state]} ${MACHINE_STATE_WORDS[state]}`);
  return [
    describeWeek(week),
    '',
    `     ${axis.join('    ')}    ${zone}`,
    ...rows,
    '',
    legend.join('   '),
    describeWeekBasis(history),
  ].join('\n');
}

export function registerWeek(program: LullCommand): void {
  const week = program
    .command('week')
    .description('show when this machine is usually off, asleep, in use and idle')
    .examples('lull week', 'lull week erase', 'lull settings --record-week off');
  week.handle(async ({ session, printResult }) => {
    const found = await session.call('week.get', {});
    printResult(found, () => drawWeek(found));
  });

  const erase = week
    .command('erase')
    .description('erase the record; to stop recording too: lull settings --record-week off')
    .examples('lull week erase');
  erase.handle(async ({ session, printResult }) => {
    const erased = await session.call('week.erase', {});
    const { recordWeek } = await session.call('settings.get', {});
    const what =
      erased.erasedMs > 0 ? `Erased ${describeRecorded(erased.erasedMs)} of record.` : 'The record is empty.';
    const next = recordWeek
      ? 'Recording goes on from now. To stop it: lull settings --record-week off'
      : 'Recording is off.';
    printResult(erased, () => `${what} ${next}`);
  });
}
