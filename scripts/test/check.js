// npm run check
import { buildCore } from '../build/build.js';
import { withSetupLock } from '../launcher/setup-lock.js';
import { prepareTools } from '../setup/prepare.js';
import { runChecks } from './checks.js';
import { Steps } from './steps.js';

const steps = new Steps();
const node = await steps.run('set-up', prepareTools);
if (node) {
  await steps.run('core build', () => withSetupLock(() => buildCore(node)));
  await runChecks(steps, node);
}
steps.report();
