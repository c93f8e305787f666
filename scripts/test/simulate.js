// npm run simulate
import { typescriptCommand } from '../build/tools.js';
import { reportFailure } from '../launcher/messages.js';
import { run } from '../launcher/programs.js';
import { prepareTools } from '../setup/prepare.js';

try {
  const node = await prepareTools();
  if (!run(typescriptCommand(node, 'core/test/simulation/main.ts', ...process.argv.slice(2))))
    process.exitCode = 1;
} catch (error) {
  reportFailure(error);
}
