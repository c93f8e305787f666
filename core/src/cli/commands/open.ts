import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { addressFile } from '../../client/home.ts';
import { LullError, messageOf } from '../../contract/index.ts';
import { answers } from '../../os/network.ts';
import { act } from '../action.ts';
import { withExamples } from '../arguments.ts';
import type { Installation } from '../installation.ts';

/** A crash leaves the file behind, so the address counts only while its port answers. */
async function webAddress(home: string): Promise<string | null> {
  const url = URL.parse(await readFile(addressFile(home), 'utf8').catch(() => ''));
  return url && (await answers(url.hostname, Number(url.port || 80))) ? url.href : null;
}

async function openApp([program = '', ...args]: string[], home: string): Promise<void> {
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env;
  const app = spawn(program, [...args, `--home=${home}`], { env, detached: true, stdio: 'ignore' });
  app.unref();
  await once(app, 'spawn').catch((error: unknown) => {
    throw new LullError(
      'unavailable',
      `The app could not be started: ${messageOf(error)}.`,
      'Install Lull again.',
    );
  });
}

export function registerOpen(program: Command, { app }: Installation): void {
  const open = program
    .command('open')
    .description("open the app, or with no desktop print the web console's address")
    .option('--web', 'print the address, also on a desktop');
  act<{ web?: boolean }>(withExamples(open, 'lull open'), async ({ session, options, answer }) => {
    const hasDisplay =
      process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
    if (app && hasDisplay && !options.web) {
      await openApp(app, session.home);
      return answer({ url: null }, () => 'Opening the app.');
    }
    const url = await webAddress(session.home);
    if (!url) {
      const hint = 'Start the engine with: lull serve --web, or for good: lull service install --web';
      throw new LullError('unavailable', 'The console is not being served.', hint);
    }
    answer({ url }, () => url);
  });
}
