/** @import { Source, Violation } from './source.js' */

/**
 * The files and folders of core/src that may call the file system directly, because they handle only Lull's own data
 * or the system's. `cli` and `client` run in the user's own process, where a hang stops nothing else.
 */
const OWN_DATA = [
  'catalog/',
  'cli/',
  'client/',
  'features/log/',
  'features/notices/web-token.ts',
  'features/remote/shared-key.ts',
  'features/remote/worker/job-executor.ts',
  'features/remote/worker/run-folders.ts',
  'features/remote/worker/started-jobs.ts',
  'features/upkeep/backups.ts',
  'features/upkeep/disk-check.ts',
  'features/upkeep/restore.ts',
  'host/',
  'keeper/kept-work.ts',
  'keeper/output-pipes.ts',
  'keeper/progress-file.ts',
  'keeper/start-command.ts',
  'platform/',
  'tasks/command/carry-file.ts',
  'tasks/commands.ts',
  'tasks/hooks/',
  'tasks/keeper-client/',
  'tasks/output/',
  'tasks/profile/started-agent.ts',
  'tasks/staging/finish-staging.ts',
  'tasks/staging/staging-notes.ts',
  'tasks/staging/sweep-staging.ts',
  'web/',
];

const FILE_SYSTEM = /^(node:)?fs(\/promises)?$/;

/**
 * @param {Source} source
 * @returns {Violation[]}
 */
export function checkUserPaths({ file, imports }) {
  if (!file.startsWith('core/src/') || OWN_DATA.some((path) => file.startsWith(`core/src/${path}`)))
    return [];
  return imports
    .filter(({ specifier, kind }) => kind !== 'type' && FILE_SYSTEM.test(specifier))
    .map(({ line, specifier }) => ({
      where: `${file}:${line}`,
      cause: `It imports ${specifier}, whose calls stop the engine if a user's path is on a share that hangs.`,
      fix: "Use platform/user-files. If the file touches only Lull's own data, add it to scripts/test/rules/user-paths.js.",
    }));
}
