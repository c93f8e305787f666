import { LullError } from '../../base/errors.ts';
import type { NeedKind } from './kind.ts';

const percentOf = (text: string): number => Number(text.replace('%', ''));
const isPercent = (text: string): boolean => percentOf(text) >= 1 && percentOf(text) <= 100;

export const battery: NeedKind<{ type: 'battery'; percent: number }> = {
  syntaxes: [
    {
      usage: 'battery:PERCENT',
      label: 'Mains, or enough charge',
      argument: {
        pattern: /\d{1,3}%?/,
        label: 'Least charge, in percent',
        control: 'text',
        placeholder: '40',
        error: 'Give a charge from 1 to 100, such as 40.',
        isValid: isPercent,
      },
      parse(text) {
        if (isPercent(text)) return { type: 'battery', percent: percentOf(text) };
        const message = `The need "battery:${text}" has no usable charge.`;
        throw new LullError('invalid', message, 'Give a percentage from 1 to 100.');
      },
    },
  ],
  toText: ({ percent }) => `battery:${percent}`,
  describe: ({ percent }) => `mains power or a charge of ${percent}%`,
  describeLapse: ({ percent }) => `The machine was on battery, with less than ${percent}% left`,
  isCostly: () => false,
  onLapse: 'pause',
  probe({ percent }, probes) {
    if (probes.isOnMains()) return true;
    const charge = probes.readCharge();
    if (charge === null) throw new Error("Lull cannot read the battery's charge");
    return charge >= percent;
  },
};
