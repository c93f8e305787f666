import { join } from 'node:path';
import { ROOT } from '../launcher/checkout.js';
import { reportFailure } from '../launcher/messages.js';
import { prepareTools } from '../setup/prepare.js';
import { run } from '../launcher/programs.js';

const FLAGS = ['--experimental-strip-types', '--disable-warning=ExperimentalWarning'];

try {
  const node = await prepareTools();
  const main = join(ROOT, 'core/test/simulation/main.ts');
  if (!run([node, ...FLAGS, main, ...process.argv.slice(2)])) process.exitCode = 1;
} catch (error) {
  reportFailure(error);
}
