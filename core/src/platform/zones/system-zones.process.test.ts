import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { createSandbox } from '../../../test/world.ts';
import { readSystemZone } from './system-zones.ts';

const ZONES = [
  'UTC',
  'Europe/Berlin',
  // Its winter time is the exception, with a negative saving.
  'Europe/Dublin',
  'Australia/Lord_Howe',
  'Asia/Kathmandu',
  // These change at -1:00, 26:00 and 24:00.
  'America/Nuuk',
  'Asia/Jerusalem',
  'America/Santiago',
];

/** The last second before each change and the first after it, with their offsets. */
function changesByZdump(zone: string): number[][] {
  const lines = execFileSync('zdump', ['-v', '-c', '1980,2045', zone], { encoding: 'utf8' });
  return [...lines.matchAll(/ {2}(.+) UT = .* gmtoff=(-?\d+)/g)].map(([, at, offset]) => [
    Date.parse(`${at} UTC`) / 1000,
    Number(offset),
  ]);
}

// A slim file leaves all that it can to the rule at its end, and a fat one lists changes until 2037.
test.each(['slim', 'fat'])("a %s zone file gives the offsets that the system's own tools do", (size) => {
  const { work } = createSandbox();
  execFileSync('/usr/sbin/zic', ['-b', size, '-d', work, '/usr/share/zoneinfo/tzdata.zi']);
  vi.stubEnv('TZDIR', work);
  for (const zone of ZONES) {
    const expected = zone === 'UTC' ? [[0, 0]] : changesByZdump(zone);
    const offsetAt = readSystemZone(zone);
    expect(expected).not.toEqual([]);
    expect(expected.map(([at]) => [at, offsetAt(at)])).toEqual(expected);
  }
});

test('a zone that the system lacks, or whose file is cut short, has no offsets', () => {
  const sandbox = createSandbox();
  sandbox.write('Cut', 'TZif2');
  vi.stubEnv('TZDIR', sandbox.work);
  expect([readSystemZone('Cut'), readSystemZone('Europe/Paris')]).toEqual([null, null]);
});
