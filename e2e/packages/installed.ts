import { execFile, spawn, type ExecFileOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { Sandbox } from '../../core/test/sandbox.ts';

export const ROOT = join(import.meta.dirname, '../..');

/** Returns the standard output. On failure, the error includes both streams. */
export function run(file: string, args: string[], options: ExecFileOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(file, args, { ...options, encoding: 'utf8', maxBuffer: 1e8 }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });
}

/** Fills a folder with links to the system's programs, except the unwanted ones, for use as the whole PATH. */
export function pathWithout(unwanted: RegExp, folder: string): string {
  mkdirSync(folder);
  const programs = ['/bin', '/usr/bin'].flatMap((bin) =>
    readdirSync(bin).map((name) => [name, bin] as const),
  );
  for (const [name, bin] of new Map(programs))
    if (!unwanted.test(name)) symlinkSync(join(bin, name), join(folder, name));
  return folder;
}

/** Checks that the installed command runs a job, leaves its --env-file to the job, and can start the backup thread. */
export async function expectToRunJobs(lull: string, sandbox: Sandbox): Promise<void> {
  const options = { cwd: sandbox.work, env: sandbox.env };
  // Node would stop at this option if it read the file itself.
  sandbox.write('job.env', 'GREETING=hello\nNODE_OPTIONS=--no-such-option\n');
  const job = 'echo "$GREETING ${ELECTRON_RUN_AS_NODE-unset}" > said';
  await run(lull, ['add', '--env-file', 'job.env', '--', job], options);
  expect(JSON.parse(await run(lull, ['drain', '--json'], options))).toMatchObject({ completed: 1 });
  expect(sandbox.read('said')).toBe('hello unset\n');

  await run(lull, ['backup', 'copy.db'], options);
  expect(sandbox.read('copy.db')).toMatch(/^SQLite format 3/);
}

export async function expectToServeConsole(lull: string, sandbox: Sandbox): Promise<void> {
  const server = spawn(lull, ['serve', '--web', '0'], { cwd: sandbox.work, env: sandbox.env });
  const exited = once(server, 'exit');
  let printed = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (printed += text));
  const address = /http:\/\/(127\.0\.0\.1|localhost):\d+\S*/;
  await expect.poll(() => printed).toMatch(address);

  const url = address.exec(printed)?.[0] ?? '';
  const page = await (await fetch(url)).text();
  const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)?.[1] ?? 'none', url));
  expect(page).toContain('<title>Lull</title>');
  expect([script.status, script.headers.get('content-type')]).toEqual([
    200,
    expect.stringContaining('javascript'),
  ]);
  await script.arrayBuffer();
  server.kill('SIGTERM');
  expect(await exited).toEqual([0, null]);
}
