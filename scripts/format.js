import { markPrebuilt } from './lock-file.js';
import { reportFailure } from './messages.js';
import { prepareTools } from './prepare.js';
import { run } from './programs.js';
import { tool, toolEnvironment } from './tools.js';

try {
  markPrebuilt();
  const node = await prepareTools();
  const prettier = tool(node, 'prettier', '--write', '--list-different', '.');
  if (!run(prettier, { env: toolEnvironment(node) })) process.exitCode = 1;
} catch (error) {
  reportFailure(error);
}
