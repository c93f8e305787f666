import { reportFailure } from './messages.js';
import { prepareTools } from './prepare.js';
import { run } from './programs.js';
import { tool, toolEnvironment } from './tools.js';

try {
  const node = await prepareTools();
  const prettier = tool(node, 'prettier', '--write', '--list-different', '.');
  if (!run(prettier, { env: toolEnvironment(node) })) process.exitCode = 1;
} catch (error) {
  reportFailure(error);
}
