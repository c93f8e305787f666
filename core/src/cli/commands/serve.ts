import { rmSync, writeFileSync } from 'node:fs';
import { InvalidArgumentError, Option } from 'commander';
import { addressFile } from '../../client/home.ts';
import {
  describeCause,
  describeRecovery,
  formatMissed,
  formatTime,
  LullError,
  plural,
  REASON_WORDS,
  unwrap,
  type MissedRange,
} from '../../contract/index.ts';
import type { EngineAccess } from '../../host/backend.ts';
import { leaveStartingFolder } from '../../platform/starting-folder.ts';
import { surviveTerminal } from '../../platform/terminal.ts';
import type { WebServer } from '../../web/server.ts';
import { printable, printNote } from '../output/printing.ts';
import type { Installation } from './installation.ts';
import type { ActionContext, LullCommand } from './lull-command.ts';
import { STOP_NOTES, warnOfLogout } from './stop.ts';

export interface WebFlag {
  web?: true | number;
}

type ServeFlags = WebFlag & { standby?: boolean };

export function webOption(): Option {
  return new Option(
    '--web [port]',
    'also serve the console and metrics on loopback; port 0 is any free one',
  ).argParser((text) => {
    if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
    throw new InvalidArgumentError('Give a port from 0 to 65535.');
  });
}

function noteMissed(range: MissedRange): void {
  const what = `Schedule "${range.schedule}" missed ${formatMissed(range)} from ${formatTime(range.first, range.zone)}.`;
  printNote(`${what} ${REASON_WORDS[range.reason]}. ${describeCause(range.cause)}.`);
}

/** The reporter prints the result of each attempt to take the data folder, and throws if `lull serve` must exit. */
function createReporter(
  { session, options, printResult }: ActionContext<ServeFlags>,
  url: string | null,
): (link: EngineAccess) => Promise<void> {
  let served = false;
  let lastNote = '';
  const noteOnce = (text: string): void => {
    if (text !== lastNote) printNote(text);
    lastNote = text;
  };
  return async (link) => {
    const waits = options.standby === true || served;
    if ('error' in link) {
      const { code, message, hint } = link.error;
      if (!waits) throw new LullError(code, message, hint);
      return noteOnce(`${message} ${hint ?? ''}`);
    }
    const reply = await ('host' in link
      ? link.host.api('status', {})
      : link.connection.request('status', {}));
    if (!reply || 'error' in reply) return;
    const status = unwrap<'status'>(reply);
    const { engine } = status;
    if ('connection' in link) {
      const other = `An engine is already running for ${session.home} (${engine?.host}, process ${engine?.pid}).`;
      if (engine?.mode === 'serving' && !waits)
        throw new LullError('unavailable', other, 'Use it, or first: lull stop');
      return noteOnce(`Process ${engine?.pid} is ${engine?.mode}. Lull starts when that has ended.`);
    }
    if (served) return noteOnce(`Started again. ${describeRecovery(link.recovery)}`);
    served = true;
    // The address holds the token, and others may read the system's journal.
    const address =
      url && (options.standby ? "For the console's address: lull open" : `The console is at ${url}`);
    const lines = [
      `Lull is running for ${status.home}, as process ${process.pid}. Ctrl-C stops it.`,
      describeRecovery(link.recovery),
      address,
    ];
    printResult({ ...status, url: options.standby ? null : url }, () =>
      lines.flatMap((line) => (line ? printable(line) : [])).join('\n'),
    );
    // Said at the start, since an engine that was started in the background has no reader at its end.
    void warnOfLogout();
  };
}

export function registerServe(program: LullCommand, installation: Installation): void {
  const serve = program
    .command('serve')
    .summary('run the engine without a window')
    .description(
      'Run the engine until Ctrl-C or lull stop. Running commands outlive it, and the next engine adopts them.',
    )
    .addOption(webOption())
    .option(
      '--standby',
      'for a service: wait while another engine runs or the catalog is unusable, and print no token',
    )
    .examples('lull serve', 'lull serve --web', 'lull serve --home /srv/lull');

  serve.handle<ServeFlags>(async (cli) => {
    const { home } = cli.session;
    const { web, standby } = cli.options;
    surviveTerminal();
    leaveStartingFolder();
    const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
    const { Backend } = await import('../../host/backend.ts');
    const backend = new Backend({ home, kind: 'headless', onMissed: noteMissed });
    let server: WebServer | undefined;
    if (web !== undefined) {
      const { serveWeb } = await import('../../web/server.ts');
      server = await serveWeb({
        home,
        consoleFolder: installation.consoleFolder,
        port: web === true ? undefined : web,
        call: (method, input, key) => backend.call(method, input, key),
        subscribe: (listener) => backend.subscribe(listener),
      });
    }
    const report = createReporter(cli, server?.url ?? null);
    let published = false;

    void signalled.then(async () => {
      const running = (await backend.ownHost())?.runningJobs;
      if (running) printNote(STOP_NOTES.leave(plural(running, 'job')));
      await backend.leave();
    });
    try {
      await backend.run((link) => {
        if (server && !published && (standby || 'host' in link)) published = publishAddress(home, server.url);
        return report(link);
      });
    } finally {
      if (published) rmSync(addressFile(home), { force: true });
      await server?.close();
    }
  });
}

/** For `lull open`. A full disk must not keep the engine from starting. */
function publishAddress(home: string, url: string): boolean {
  try {
    writeFileSync(addressFile(home), url, { mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}
