import { buildCore } from '../../scripts/build/build.js';
import { withSetupLock } from '../../scripts/launcher/setup-lock.js';

/** Tests start the keeper and the CLI as real processes, which run the built code. */
export default function build(): Promise<void> {
  return withSetupLock(() => buildCore(process.execPath));
}
