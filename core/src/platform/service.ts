import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { formatCommand, LullError, messageOf } from '../contract/index.ts';
import { readService, type Service, type ServiceManager } from './base/service-manager.ts';
import { platform } from './current.ts';

interface ServiceReport {
  file: string;
  /** What could not be done, each with the command that does it. */
  warnings: string[];
}

/** Runs a command, if there is one. Returns why it failed, or null. */
function tryCommand([program, ...args]: string[] = []): string | null {
  if (!program) return null;
  const { status, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
    timeout: 120_000,
  });
  if (status === 0) return null;
  return error
    ? `${program} could not be run (${error.message})`
    : stderr.trim().split('\n')[0] || `${program} failed`;
}

function requireManager(): ServiceManager {
  if (platform.serviceManager) return platform.serviceManager;
  const hint = 'Turn on "Start at login" in the app\'s Settings.';
  throw new LullError('invalid', 'Lull has no service on Windows.', hint);
}

/** The path of the service's file. It throws if the file exists and is not for this data folder. */
function requireOwnFile(manager: ServiceManager, home: string): string {
  const file = manager.file(process.env);
  if (!existsSync(file)) return file;
  const other = readService(readFileSync(file, 'utf8'));
  if (!other) throw new LullError('conflict', `Lull did not write ${file}.`, 'Move it aside, and try again.');
  if (other.home === home) return file;
  const hint = `To remove it: ${formatCommand(['lull', 'service', 'remove', '--home', other.home])}`;
  throw new LullError('conflict', `The service is for another data folder, ${other.home}.`, hint);
}

function writeService(file: string, text: string, link: string | undefined): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flush: true });
    if (!link) return;
    mkdirSync(dirname(link), { recursive: true });
    rmSync(link, { force: true });
    symlinkSync(file, link);
  } catch (error) {
    const message = `${file} could not be written: ${messageOf(error)}.`;
    throw new LullError('unavailable', message, 'Check that folder.');
  }
}

/** Writes and enables the service, and starts or restarts it. */
export function installService(service: Service): ServiceReport & { started: boolean } {
  const manager = requireManager();
  const file = requireOwnFile(manager, service.home);
  writeService(file, manager.render(service), manager.link?.(process.env));

  const { unload, start } = manager.commands(file);
  tryCommand(unload);
  const failure = start.reduce<string | null>((earlier, command) => earlier ?? tryCommand(command), null);
  const warnings = failure
    ? [`It is not started yet: ${failure}\nTo start it: ${start.map(formatCommand).join(' && ')}`]
    : [];
  if (manager.lingering && tryCommand(manager.lingering.enable))
    warnings.push(`It runs only while you are logged in. ${manager.lingering.hint}`);
  return { file, started: failure === null, warnings };
}

/** False where the service manager cannot be asked. */
export function hasServiceEnded(file: string): boolean {
  return tryCommand(requireManager().commands(file).isActive) !== null;
}

/** Stops and removes the service. Running commands keep running. */
export function removeService(home: string): ServiceReport & { removed: boolean } {
  const manager = requireManager();
  const file = requireOwnFile(manager, home);
  if (!existsSync(file)) return { file, removed: false, warnings: [] };
  const { stop, reload } = manager.commands(file);
  const failure = tryCommand(stop);
  if (manager.link) rmSync(manager.link(process.env), { force: true });
  rmSync(file, { force: true });
  tryCommand(reload);
  const warnings = failure
    ? [`It could not be stopped: ${failure}\nIf its engine is running: lull stop`]
    : [];
  return { file, removed: true, warnings };
}

/** The user's service, for any data folder. Null if Lull has not installed one. */
export function findService(env: NodeJS.ProcessEnv): (Service & { file: string; enabled: boolean }) | null {
  const manager = platform.serviceManager;
  const file = manager?.file(env);
  if (!manager || !file || !existsSync(file)) return null;
  const service = readService(readFileSync(file, 'utf8'));
  return service && { ...service, file, enabled: !manager.link || existsSync(manager.link(env)) };
}
