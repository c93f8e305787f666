import { homedir } from 'node:os';
import { join } from 'node:path';
import { codeOf, LullError, messageOf, type ConfigResult, type Input } from '../../contract/index.ts';
import { rewriteFile } from '../../platform/user-files/writes.ts';
import { resolveFile } from '../../readers/paths.ts';
import { readTextFile } from '../../readers/text-file.ts';
import type { OwnerRuntime } from '../feature.ts';
import { applyConfig } from './apply.ts';

async function saveFile(file: string, opened: string, text: string): Promise<void> {
  const stored = await readTextFile('The config', file);
  if (stored === text) return;
  if (stored !== opened)
    throw new LullError(
      'conflict',
      `${file} was changed after you opened it, so nothing was saved or applied.`,
      'Copy your text, and open the file again.',
    );
  await rewriteFile(file, text).catch((error: unknown) => {
    if (codeOf(error) === undefined) throw error;
    throw new LullError(
      'invalid',
      `${file} cannot be saved, so nothing was applied: ${messageOf(error)}.`,
      'Check that you may write to it and to its folder.',
    );
  });
}

/** A file is saved before it is applied, so that nothing is applied that the file does not say. */
export async function editConfig(
  runtime: OwnerRuntime,
  { file: given, opened, ...input }: Input<'config.edit'>,
): Promise<ConfigResult> {
  // With no file, only the folder of this path is used: it is where relative paths start.
  if (given === undefined)
    return applyConfig(runtime, { ...input, file: join(homedir(), 'lull.yaml') }, opened);
  const file = resolveFile(given);
  const trial = await applyConfig(runtime, { ...input, file, dryRun: true });
  if (input.dryRun || trial.problems.length > 0) return trial;
  await saveFile(file, opened, input.text);
  return applyConfig(runtime, { ...input, file });
}
