import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { formatCommand, LullError, messageOf } from '../contract/index.ts';
import { LAUNCHD_LABEL, serviceFile, serviceLink } from './autostart.ts';
import { launchdAgent, readService, systemdUnit, type Service } from './service-text.ts';

export interface ServiceReport {
  file: string;
  /** What could not be done, each with the command that does it. */
  warnings: string[];
}

const IS_MAC = process.platform === 'darwin';
const SYSTEMCTL = ['systemctl', '--user'];
const launchdDomain = (): string => `gui/${process.getuid?.()}`;

/** Null when it succeeded, and otherwise why not. */
function attempt([program = '', ...args]: string[]): string | null {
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

/** The service's file, which is absent or is this data folder's. */
function ownFile(home: string): string {
  const file = serviceFile(process.env);
  if (!file)
    throw new LullError(
      'invalid',
      'Lull has no service on Windows.',
      'Turn on "Start at login" in the app\'s Settings.',
    );
  if (!existsSync(file)) return file;
  const other = readService(readFileSync(file, 'utf8'));
  if (!other) throw new LullError('conflict', `Lull did not write ${file}.`, 'Move it aside, and try again.');
  if (other.home === home) return file;
  const hint = `To remove it: ${formatCommand(['lull', 'service', 'remove', '--home', other.home])}`;
  throw new LullError('conflict', `The service is for another data folder, ${other.home}.`, hint);
}

/** Writes and enables the service, and starts it or starts it anew. */
export function installService(service: Service): ServiceReport & { started: boolean } {
  const file = ownFile(service.home);
  const text = IS_MAC ? launchdAgent(service) : systemdUnit(service);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flush: true });
    // What `systemctl enable` does, so that it also works with no manager running, as when an image is built.
    if (!IS_MAC) {
      const link = serviceLink(process.env);
      mkdirSync(dirname(link), { recursive: true });
      rmSync(link, { force: true });
      symlinkSync(file, link);
    }
  } catch (error) {
    throw new LullError(
      'unavailable',
      `${file} could not be written: ${messageOf(error)}.`,
      'Check that folder.',
    );
  }

  if (IS_MAC) attempt(['launchctl', 'bootout', launchdDomain(), file]);
  const steps = IS_MAC
    ? [['launchctl', 'bootstrap', launchdDomain(), file]]
    : [
        [...SYSTEMCTL, 'daemon-reload'],
        [...SYSTEMCTL, 'restart', 'lull.service'],
      ];
  const failure = steps.reduce<string | null>((earlier, step) => earlier ?? attempt(step), null);
  const warnings = failure
    ? [`It is not started yet: ${failure}\nTo start it: ${steps.map(formatCommand).join(' && ')}`]
    : [];
  if (!IS_MAC && attempt(['loginctl', '--no-ask-password', 'enable-linger']))
    warnings.push(
      'It runs only while you are logged in. To have it start with the machine: sudo loginctl enable-linger "$USER"',
    );
  return { file, started: failure === null, warnings };
}

/** True once systemd has seen the service's process end. launchd is not asked. */
export function hasServiceEnded(): boolean {
  return !IS_MAC && attempt([...SYSTEMCTL, 'is-active', '--quiet', 'lull.service']) !== null;
}

/** Stops and removes the service. Running commands go on. */
export function removeService(home: string): ServiceReport & { removed: boolean } {
  const file = ownFile(home);
  if (!existsSync(file)) return { file, removed: false, warnings: [] };
  const failure = attempt(
    IS_MAC
      ? ['launchctl', 'bootout', `${launchdDomain()}/${LAUNCHD_LABEL}`]
      : [...SYSTEMCTL, 'stop', 'lull.service'],
  );
  for (const path of [serviceLink(process.env), file]) rmSync(path, { force: true });
  if (!IS_MAC) attempt([...SYSTEMCTL, 'daemon-reload']);
  return {
    file,
    removed: true,
    warnings: failure
      ? [`It could not be told to stop: ${failure}\nIf its engine is running: lull stop`]
      : [],
  };
}
