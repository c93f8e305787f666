import { homedir } from 'node:os';
import { join } from 'node:path';

export const LAUNCHD_LABEL = 'app.lull.engine';

const userHome = (env: NodeJS.ProcessEnv): string => env.HOME || homedir();
const configFolder = (env: NodeJS.ProcessEnv): string =>
  env.XDG_CONFIG_HOME || join(userHome(env), '.config');

/** Where the user's service is described. Null on Windows. */
export function serviceFile(env: NodeJS.ProcessEnv, platform = process.platform): string | null {
  if (platform === 'darwin') return join(userHome(env), 'Library/LaunchAgents', `${LAUNCHD_LABEL}.plist`);
  return platform === 'win32' ? null : join(configFolder(env), 'systemd/user/lull.service');
}

/** What makes systemd start the service with the user's manager. */
export function serviceLink(env: NodeJS.ProcessEnv): string {
  return join(configFolder(env), 'systemd/user/default.target.wants/lull.service');
}

/** Where a Linux desktop is told to start the app at login. */
export function loginEntryFile(env: NodeJS.ProcessEnv): string {
  return join(configFolder(env), 'autostart/lull.desktop');
}
