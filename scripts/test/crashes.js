// npm run crashes
import { typescriptCommand } from '../build/tools.js';
import { reportFailure } from '../launcher/messages.js';
import { run } from '../launcher/programs.js';
import { prepareBuild, prepareTools } from '../setup/prepare.js';

try {
  const node = await prepareTools();
  await prepareBuild(node);
  if (!run(typescriptCommand(node, 'core/test/crashes/main.ts', ...process.argv.slice(2))))
    process.exitCode = 1;
} catch (error) {
  reportFailure(error);
}
