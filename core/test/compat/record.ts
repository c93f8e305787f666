// Records a release's fixtures from its build: node core/test/compat/record.ts BUILT-CHECKOUT NAME [PART...]
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packProgram } from './recording/pack-program.ts';
import { writeDataFolder } from './recording/write-data-folder.ts';
import { SCENARIOS } from './scenarios/list.ts';
import { schemas } from './scenarios/schemas.ts';
import { differences } from './support/differences.ts';
import { fixturePath } from './support/releases.ts';
import { Rig } from './support/rig.ts';

const [checkout, release = '', ...parts] = process.argv.slice(2);
if (!checkout || !release) throw new Error('Give the path of a built checkout, and a name for the release.');
const build = resolve(checkout);
const isWanted = (part: string): boolean => parts.length === 0 || parts.includes(part);

/** One entry on each line keeps the files short, and a search useful. */
function save(name: string, recording: object): void {
  const lines = Object.entries(recording).map((entry) =>
    entry.map((part) => JSON.stringify(part)).join(': '),
  );
  writeFileSync(fixturePath(release, `${name}.json`), `{\n${lines.join(',\n')}\n}\n`);
  console.log(`Recorded ${name}`);
}

mkdirSync(fixturePath(release, ''), { recursive: true });
if (isWanted('examples'))
  cpSync(join(build, 'docs/examples'), fixturePath(release, 'examples'), { recursive: true });
if (isWanted('program'))
  await Rig.with(build, (rig) => packProgram(rig, fixturePath(release, 'program.tar.gz')));
if (isWanted('data-folder'))
  await Rig.with(build, (rig) => writeDataFolder(rig, fixturePath(release, 'data-folder.tar.gz')));
if (isWanted('schemas')) save('schemas', await Rig.with(build, schemas));

for (const { name, play, toleranceMs } of SCENARIOS.filter((scenario) => isWanted(scenario.name))) {
  const first = await Rig.with(build, (rig) => play(rig, release));
  const unsteady = differences(first, await Rig.with(build, (rig) => play(rig, release)), toleranceMs);
  if (unsteady.length > 0) throw new Error(`Two runs of ${name} differ:\n${unsteady.join('\n')}`);
  save(name, first);
}
