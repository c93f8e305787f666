// Builds what a tarball holds. For `lull` it is the `prepare` script, the only one that a git URL runs.
import { buildCore } from '../build/build.js';
import { reclaimGlobalFolder, restoreDependencies } from './global-git-install.js';
import { reportFailure } from '../launcher/messages.js';
import { prepareBuild, prepareTools } from '../setup/prepare.js';
import { withSetupLock } from '../launcher/setup-lock.js';

try {
  const globalFolder = reclaimGlobalFolder();
  const node = await prepareTools();
  await (process.argv[2] === 'library' ? withSetupLock(() => buildCore(node)) : prepareBuild(node));
  if (globalFolder) restoreDependencies(globalFolder);
} catch (error) {
  reportFailure(error);
}
