// Builds the contents of a tarball. For `lull` this is the `prepare` script, because an install from a git URL runs no other.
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
