import { dirname, join } from 'node:path';
import { RUNTIME } from '../launcher/checkout.js';
import { SetupError } from '../launcher/messages.js';
import { capture, isRoot, shellLine } from '../launcher/programs.js';
import { fingerprint, unlessStamped } from '../launcher/stamps.js';

/**
 * @param {string} electron The executable.
 * @param {NodeJS.ProcessEnv} env
 */
export function checkSandbox(electron, env) {
  if (process.platform !== 'linux' || isRoot()) return;
  // The check starts Electron, which is too slow to do every time. A reboot can change the kernel's settings.
  const bootId = capture(['cat', '/proc/sys/kernel/random/boot_id']).stdout;
  const state = () => `${process.getuid?.()} ${fingerprint([electron])} ${bootId}`;
  unlessStamped(join(RUNTIME, 'stamps', 'sandbox'), state, () => {
    const probe = capture([electron, '--version'], { env, timeout: 30_000 });
    const advice = probe.ok ? undefined : sandboxAdvice(electron, probe.stderr);
    if (advice) throw new SetupError(advice);
  });
}

/**
 * @param {string} electron
 * @param {string} stderr What Electron printed when it failed to start.
 */
export function sandboxAdvice(electron, stderr) {
  if (!/SUID sandbox helper|No usable sandbox/.test(stderr)) return undefined;
  const helper = shellLine([join(dirname(electron), 'chrome-sandbox')]);
  return (
    "Chromium's sandbox cannot start, because this system restricts user namespaces.\n" +
    'Enable its setuid helper with this command, then try again:\n\n' +
    `  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}`
  );
}
