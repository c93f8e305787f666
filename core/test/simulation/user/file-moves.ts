import { dirname } from 'node:path/posix';
import { atAnyCommit } from '../common/fault-moves.ts';
import type { Folder, UserFile } from './disk.ts';
import { isWanted } from './file-model.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

/** No name is used twice, so a path never stands for two files. */
function newName(simulation: UserSimulation, mustMatch: boolean): string {
  const { random } = simulation;
  const name = `file-${simulation.serial()}`;
  if (!mustMatch && random.chance(0.2))
    return random.pick([`${name}.log`, `.${name}.txt`, `drafts/${name}.txt`]);
  return random.pick([`${name}.txt`, `${name}.TXT`, `inner/${name}.txt`]);
}

export function addFile(simulation: UserSimulation, folder: Folder): void {
  simulation.disk.add(folder, newName(simulation, false));
}

function addAnywhere(simulation: UserSimulation): void {
  const folder = simulation.random.pickAny(simulation.disk.folders);
  if (folder) addFile(simulation, folder);
}

function change({ disk, trace }: UserSimulation, file: UserFile): void {
  trace.count('files changed');
  disk.write(file);
}

function remove({ disk, trace }: UserSimulation, file: UserFile): void {
  trace.count('files deleted');
  disk.remove(file);
}

/** Renames a file, or the subfolder that holds it. */
function move(simulation: UserSimulation, { folder, rel }: UserFile): void {
  const { disk, random, trace } = simulation;
  trace.count('files moved');
  if (rel.includes('/') && random.chance(0.5))
    disk.move(folder, dirname(rel), `inner-${simulation.serial()}`);
  else disk.move(folder, rel, newName(simulation, true));
}

const onAny = (act: (simulation: UserSimulation, file: UserFile) => void): UserMove[1] =>
  atAnyCommit((simulation: UserSimulation) => {
    const file = simulation.random.pickAny([...simulation.disk.files].filter(isWanted));
    if (file) act(simulation, file);
  });

export const FILE_MOVES: UserMove[] = [
  [4, atAnyCommit(addAnywhere)],
  [3, onAny(change)],
  [2, onAny(remove)],
  [4, onAny(move)],
];
