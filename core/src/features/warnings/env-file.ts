import { resolve } from 'node:path';
import { actionOf, JOB_OPTIONS } from '../../contract/index.ts';
import { unlessUnreadable } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY, statPath } from '../../platform/user-files/user-files.ts';
import { findUnexpanded } from '../../readers/env-file.ts';
import { expandHome, folderPath } from '../../readers/paths.ts';
import { readTextFile } from '../../readers/text-file.ts';
import type { MachineCheck } from './check.ts';

const NAMES_LISTED = 5;

/** It names the variables and never their values, which may be secrets. */
export const unexpandedVariables: MachineCheck = async (spec) => {
  if (spec.envFile === undefined || JOB_OPTIONS.envFile.actions[actionOf(spec) ?? 'command'] !== 'uses')
    return [];
  const path = resolve(folderPath(spec.cwd), expandHome(spec.envFile));
  // A file that is absent is reported with the job's other missing parts.
  if (!(await unlessUnreadable(statPath(path, BRIEFLY)))) return [];
  const names = findUnexpanded(await readTextFile('The env file', path, BRIEFLY), path);
  if (names.length === 0) return [];
  const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : '';
  return [
    `Nothing is expanded in the env file ${path}, so a $ or ~ stays as it is in ${names.slice(0, NAMES_LISTED).join(', ')}${more}. Write the value out, or put it in single quotes if it is meant so.`,
  ];
};
