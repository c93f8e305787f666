// Builds what a tarball holds. For `lull` it is the `prepare` script, the only one that a git URL runs.
import { buildCore } from './build.js';
import { reclaimGlobalFolder, restoreDependencies } from './global-git-install.js';
import { reportFailure } from './messages.js';
import { prepareBuild, prepareTools } from './prepare.js';
import { withSetupLock } from './setup-lock.js';

try {
  const globalFolder = reclaimGlobalFolder();
  const node = await prepareTools();
  await (process.argv[2] === 'library' ? withSetupLock(() => buildCore(node)) : prepareBuild(node));
  if (globalFolder) restoreDependencies(globalFolder);
} catch (error) {
  reportFailure(error);
}
