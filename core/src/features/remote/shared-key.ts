import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { explainStorageError } from '../../catalog/storage-errors.ts';
import { LullError } from '../../contract/index.ts';
import { readTextFile } from '../../readers/text-file.ts';

const MIN_KEY_LENGTH = 16;

export const keyFile = (home: string): string => join(home, 'remote.key');

/** Creates the key file, unless it exists or LULL_REMOTE_KEY is set. */
export function ensureKey(home: string, env: NodeJS.ProcessEnv): void {
  if (env.LULL_REMOTE_KEY || existsSync(keyFile(home))) return;
  try {
    writeFileSync(keyFile(home), `${randomBytes(32).toString('hex')}\n`, {
      mode: 0o600,
      flag: 'wx',
      flush: true,
    });
  } catch (error) {
    throw explainStorageError(error, home);
  }
}

/** Reads the key from `file` if given, else from LULL_REMOTE_KEY, else from the data folder. */
export async function readKey(home: string, env: NodeJS.ProcessEnv, file?: string): Promise<string> {
  if (file === undefined && !env.LULL_REMOTE_KEY && !existsSync(keyFile(home))) {
    const hint = `Copy remote.key from the data folder of the Lull that has the queue to ${keyFile(home)}, or set LULL_REMOTE_KEY.`;
    throw new LullError('invalid', 'There is no shared key to check jobs with.', hint);
  }
  const fromEnvironment = file === undefined && env.LULL_REMOTE_KEY;
  const source = fromEnvironment ? 'LULL_REMOTE_KEY' : (file ?? keyFile(home));
  const key = (fromEnvironment || (await readTextFile('The key file', source))).trim();
  if (key.length < MIN_KEY_LENGTH || /\s/.test(key)) {
    const hint = `Use one word of at least ${MIN_KEY_LENGTH} characters, such as the output of: openssl rand -hex 32`;
    throw new LullError(
      'invalid',
      `The key in ${source} is too short, or has a space or a second line.`,
      hint,
    );
  }
  return key;
}
