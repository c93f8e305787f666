import { ensurePeers } from './bench-peers.js';
import { reportFailure } from './messages.js';
import { playwrightRun } from './playwright.js';
import { prepareBuild, prepareElectron, prepareTools } from './prepare.js';
import { run } from './programs.js';
import { toolEnvironment } from './tools.js';
import { electronEnvironment } from './user-environment.js';

try {
  const node = await prepareTools();
  const electron = await prepareElectron(node, 'tests');
  await prepareBuild(node);
  ensurePeers(node);
  const benchmarking = { ...electronEnvironment(toolEnvironment(node)), ...electron.env, BENCHMARK: '1' };
  const { command, env } = playwrightRun(node, benchmarking, ...process.argv.slice(2));
  if (!run(command, { env })) process.exitCode = 1;
} catch (error) {
  reportFailure(error);
}
