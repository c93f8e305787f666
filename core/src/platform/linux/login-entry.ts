import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { configFolder } from '../base/user-folders.ts';

/** The file that tells a Linux desktop to start the app at login. */
export function loginEntryFile(env: NodeJS.ProcessEnv): string {
  return join(configFolder(env), 'autostart/lull.desktop');
}

/** `program` is undefined unless the entry names a plain absolute path. */
export function readLoginEntry(env: NodeJS.ProcessEnv): { program: string | undefined } | null {
  const file = loginEntryFile(env);
  const entry = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (!entry || /^(Hidden=true|X-GNOME-Autostart-enabled=false)/m.test(entry)) return null;
  return { program: /^Exec="?(\/[^"\\%\n]*?)(?:"|(?<!Exec=".*) |$)/m.exec(entry)?.[1] };
}
