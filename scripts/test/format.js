import { markPrebuilt } from '../setup/lock-file.js';
import { reportFailure } from '../launcher/messages.js';
import { prepareTools } from '../setup/prepare.js';
import { run } from '../launcher/programs.js';
import { tool, toolEnvironment } from '../build/tools.js';

try {
  markPrebuilt();
  const node = await prepareTools();
  const prettier = tool(node, 'prettier', '--write', '--list-different', '.');
  if (!run(prettier, { env: toolEnvironment(node) })) process.exitCode = 1;
} catch (error) {
  reportFailure(error);
}
