import { LAUNCHER, ROOT } from '../launcher/checkout.js';
import { replaceProcess } from '../launcher/replace-process.js';
import { sandboxFlags } from '../launcher/installation.js';
import { announce, reportFailure } from '../launcher/messages.js';
import { prepareBuild, prepareElectron, prepareTools } from './prepare.js';
import { checkSandbox } from './chromium-sandbox.js';
import { electronEnvironment, hasDisplay, userEnvironment } from './user-environment.js';

// Where npm's shell execs this script, one Ctrl-C arrives twice: from the terminal, and passed on by npm.
const NPM_ECHO_MS = 200;

const args = process.argv.slice(2);
const parent = process.ppid;
const options = { cwd: process.env.INIT_CWD, env: userEnvironment(process.env), echoMs: NPM_ECHO_MS };

try {
  const node = await prepareTools();
  await prepareBuild(node);
  await (hasDisplay(process.platform, process.env) ? openApp(node) : serve(node));
} catch (error) {
  reportFailure(error);
}

/** @param {string} node */
async function openApp(node) {
  const { executable } = await prepareElectron(node, 'app');
  const env = electronEnvironment(options.env);
  if (!args.includes('--no-sandbox')) checkSandbox(executable, env);
  stopWithNpm();
  await replaceProcess(executable, [...sandboxFlags(), ROOT, ...args], { ...options, env });
}

/** @param {string} node */
async function serve(node) {
  announce(
    'There is no display (neither DISPLAY nor WAYLAND_DISPLAY is set), so Lull runs headless: lull serve --web',
  );
  stopWithNpm();
  // A later `--web PORT` overrides this one.
  await replaceProcess(node, ['--', LAUNCHER, 'serve', '--web', ...args], options);
}

/** npm sends SIGTERM only to its shell. dash then exits, and would leave Lull running. */
function stopWithNpm() {
  if (process.env.npm_lifecycle_event === undefined) return;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, 500);
  // These signals reach the whole group and end the shell too. Lull has then received one, and must not get a second.
  for (const signal of ['SIGHUP', 'SIGTERM']) process.on(signal, () => clearInterval(watch));
}
