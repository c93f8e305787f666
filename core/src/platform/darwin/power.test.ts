import { expect, test } from 'vitest';
import { parsePower } from './power.ts';

// As show_power_sources prints them, in pmset's source.
const battery = (state: string): string => ` -InternalBattery-0 (id=4653155)\t${state} present: true\n`;
const UPS = ' -Back-UPS 700 (id=1)\t90%; discharging; 0:20 remaining present: true\n';

test.each([
  [`Now drawing from 'AC Power'\n${battery('80%; AC attached; not charging')}`, 'mains', 80],
  [
    `Now drawing from 'Battery Power'\n${battery('0%; discharging; (no estimate)')}\tBattery Warning: Final\n`,
    'battery',
    0,
  ],
  [
    `* Battery Polling is Stopped\nNow drawing from 'Battery Power'\n${UPS}${battery('7%; discharging')}`,
    'battery',
    7,
  ],
  [`Now drawing from 'UPS Power'\n${UPS}`, 'battery', 90],
  [`Now drawing from 'AC Power'\n`, 'mains', null],
  ['No power source info available\n', 'mains', null],
])('%j is read', (output, power, charge) => {
  expect(parsePower(output)).toEqual({ power, charge });
});

test('no output is not taken for the mains', () => {
  expect(parsePower('')).toBeNull();
});
