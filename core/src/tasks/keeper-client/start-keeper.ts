import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parse } from 'node:path';
import { platform } from '../../platform/current.ts';
import { withoutMountsThatCanHang } from '../../platform/user-files/program-start.ts';
import type { RunFiles } from '../output/run-files.ts';

/** Starts a keeper in a session of its own, and returns its name once it is listening. */
export function startKeeper(files: RunFiles): Promise<string> {
  mkdirSync(files.live, { recursive: true });
  const name = `keeper-${randomBytes(4).toString('hex')}`;
  const keeper = [createRequire(import.meta.url).resolve('#keeper'), files.root, name];
  const [program, args] = platform.withoutDescriptors(process.execPath, keeper);
  const { NODE_OPTIONS: _options, ...env } = process.env;

  const child = spawn(program, args, {
    cwd: parse(files.root).root,
    env: {
      ...env,
      PATH: withoutMountsThatCanHang(process.env.PATH ?? platform.defaultPath),
      ELECTRON_RUN_AS_NODE: '1',
    },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    let stderr = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    child.once('error', reject);
    child.once('close', (code, signal) => {
      reject(new Error(/^\w*Error.*/m.exec(stderr)?.[0] ?? `it ended with ${signal ?? `exit code ${code}`}`));
    });
    child.stdout.once('data', () => {
      child.stdout.destroy();
      child.stderr.destroy();
      child.unref();
      resolve(name);
    });
  });
}
