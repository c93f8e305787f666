import { plural, type StopMode } from '@lull/core/internal/contract';
import { app, BaseWindow, BrowserWindow, dialog, powerMonitor } from 'electron';
import { findLogoutWarning, type Backend } from '@lull/core/internal/host';

const CHOICES: [label: string, mode: StopMode | null][] = [
  ['Leave Them Running', 'leave'],
  ['Wait for Them', 'wait'],
  ['Interrupt Them', 'interrupt'],
  ['Cancel', null],
];

/** Kept here so that it is never collected. */
let sessionListener: BaseWindow | undefined;

async function askHowToStop(running: number): Promise<StopMode | null> {
  const logout = await findLogoutWarning(process.env);
  const options = {
    type: 'question' as const,
    title: 'Quit Lull',
    message: `${plural(running, 'job is', 'jobs are')} running.`,
    detail:
      'Commands can keep running after Lull quits, and Lull collects their results when it next starts. ' +
      'If you wait, Lull quits when they finish. Interrupted jobs go back to their queue and start again later.' +
      (logout ? `\n\n${logout.message} ${logout.hint}` : ''),
    buttons: CHOICES.map(([label]) => label),
    defaultId: 0,
    cancelId: CHOICES.length - 1,
  };
  const [window] = BrowserWindow.getAllWindows();
  const { response } = await (window
    ? dialog.showMessageBox(window, options)
    : dialog.showMessageBox(options));
  return CHOICES[response]?.[1] ?? null;
}

/** Makes every way of quitting stop the engine first. The app exits when the engine has stopped. */
export function stopEngineOnQuit(backend: Backend): void {
  let asking = false;

  async function quit(mayAsk: boolean): Promise<void> {
    const host = await backend.ownHost();
    if (!host) return app.exit();
    if (mayAsk && asking) return;
    asking = true;
    const mode = mayAsk && host.runningJobs > 0 ? await askHowToStop(host.runningJobs) : 'leave';
    asking = false;
    if (mode) await host.stop(mode, mayAsk ? 'quit' : 'signal').catch(() => {});
  }

  app.on('before-quit', (event) => {
    event.preventDefault();
    void quit(true);
  });
  // Nobody is there to answer a question at a shutdown or after a signal.
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void quit(false));
  // On Linux, Electron takes logind's lock for this listener only if it is not the monitor's first.
  powerMonitor.once('resume', () => {});
  // The event is missing from Electron's types.
  powerMonitor.on('shutdown', (event?: Event) => {
    // Holds the shutdown until the app has exited.
    event?.preventDefault();
    void quit(false);
  });
  if (process.platform === 'win32') {
    // Windows tells only windows of a shutdown, and Electron ends this process as soon as they have heard.
    sessionListener = new BaseWindow({ show: false, skipTaskbar: true });
    sessionListener.on('session-end', () => void backend.ownHost().then((host) => host?.noteSessionEnd()));
  }
}
