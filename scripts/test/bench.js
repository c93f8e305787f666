import { ensurePeers } from './bench-peers.js';
import { reportFailure } from '../launcher/messages.js';
import { playwrightRun } from './playwright.js';
import { prepareBuild, prepareElectron, prepareTools } from '../setup/prepare.js';
import { run } from '../launcher/programs.js';
import { toolEnvironment } from '../build/tools.js';
import { electronEnvironment } from '../setup/user-environment.js';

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
