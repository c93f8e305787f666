import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { SCENARIOS } from './scenarios/list.ts';
import { schemas } from './scenarios/schemas.ts';
import { corrected } from './support/corrections.ts';
import { differences } from './support/differences.ts';
import { CHECKOUT, fixturePath, readRecording, RELEASES } from './support/releases.ts';
import { LONGEST_MS, Rig } from './support/rig.ts';
import { schemaDifferences, type Fields } from './support/schema-fields.ts';

describe.each(RELEASES)('since %s', { timeout: LONGEST_MS }, (release) => {
  const recorded = SCENARIOS.filter(({ name }) => existsSync(fixturePath(release, `${name}.json`)));

  for (const { name, promise, play, toleranceMs } of recorded) {
    test(promise, async () => {
      const observed = await Rig.with(CHECKOUT, (rig) => play(rig, release));
      expect(
        differences(corrected(release, name, readRecording(release, name)), observed, toleranceMs),
      ).toEqual([]);
    });
  }

  test('files and API methods accept what they did, and methods return what they did', async () => {
    const actual = await Rig.with(CHECKOUT, schemas);
    const found = Object.entries(readRecording<Fields>(release, 'schemas')).flatMap(([name, fields]) =>
      schemaDifferences(name.endsWith('input') ? 'input' : 'output', fields, actual[name] ?? {}).map(
        (difference) => `${name} > ${difference}`,
      ),
    );
    expect(found).toEqual([]);
  });
});
