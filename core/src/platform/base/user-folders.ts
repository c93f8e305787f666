import { homedir } from 'node:os';
import { join } from 'node:path';

export const userHome = (env: NodeJS.ProcessEnv): string => env.HOME || homedir();

export const configFolder = (env: NodeJS.ProcessEnv): string =>
  env.XDG_CONFIG_HOME || join(userHome(env), '.config');
