import { expect, test, vi } from 'vitest';
import { dropOwnZones, formatZonedTime } from './zoned-sentences.ts';

const AT = Date.parse('2027-03-01T17:00:00Z');

test("a sentence of the engine's names its zone only for a reader elsewhere", () => {
  vi.stubEnv('TZ', 'Europe/Paris');
  const reply = { items: [{ id: 1, waitingFor: `its start at ${formatZonedTime(AT)}` }] };
  expect(dropOwnZones(reply)).toEqual({ items: [{ id: 1, waitingFor: 'its start at 2027-03-01 18:00:00' }] });
  vi.stubEnv('TZ', 'Asia/Tokyo');
  expect(dropOwnZones(reply).items[0]?.waitingFor).toBe('its start at 2027-03-01 18:00:00 (Europe/Paris)');
});

test("a user's text is left as it is", () => {
  vi.stubEnv('TZ', 'Europe/Paris');
  const reply = { name: formatZonedTime(AT), text: 'Began at 18:00 (Europe/Paris)', payload: [null, NaN] };
  expect(dropOwnZones(reply)).toBe(reply);
});
