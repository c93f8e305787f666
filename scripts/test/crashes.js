import { reportFailure } from '../launcher/messages.js';
import { prepareBuild, prepareTools } from '../setup/prepare.js';
import { run } from '../launcher/programs.js';

// Node 22 reads TypeScript only when asked to.
const TYPESCRIPT = ['--experimental-strip-types', '--disable-warning=ExperimentalWarning'];

try {
  const node = await prepareTools();
  await prepareBuild(node);
  if (!run([node, ...TYPESCRIPT, 'core/test/crashes/main.ts', ...process.argv.slice(2)]))
    process.exitCode = 1;
} catch (error) {
  reportFailure(error);
}
