import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { LullError, messageOf } from '@lull/core/internal/contract';
import { loginEntryFile, resolveHome } from '@lull/core/internal/host';
import { app } from 'electron';
import { autostartEntry, entryStarts } from './desktop-entry.ts';
import { describeLoginRefusal } from './refusals.ts';
import { windowsLogin } from './windows-login.ts';

const HIDDEN = '--hidden';

/** The operating system's setting that starts Lull at login. */
export interface LoginItem {
  isOn: () => boolean;
  set: (on: boolean) => void;
  /** Why the system does not start Lull although it was asked to, as sentences. */
  refusal?: () => string | null;
}

/** Whether a launch with these arguments should open no window. */
export function hasHiddenFlag(argv: string[]): boolean {
  return argv.includes(HIDDEN);
}

export function startedHidden(): boolean {
  return (
    hasHiddenFlag(process.argv) ||
    (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin)
  );
}

function linuxItem(args: string[]): LoginItem {
  const file = loginEntryFile(process.env);
  const command = [process.execPath, ...args];
  const sandbox = process.argv.includes('--no-sandbox') ? ['--no-sandbox'] : [];
  return {
    isOn() {
      try {
        return entryStarts(readFileSync(file, 'utf8'), command);
      } catch {
        return false;
      }
    },
    set(on) {
      try {
        // The entry may be a symlink to the application menu's entry, which must not be overwritten.
        rmSync(file, { force: true });
        if (!on) return;
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, autostartEntry([...command, ...sandbox, HIDDEN]));
      } catch (error) {
        const hint = `Check that ${dirname(file)} is a folder that you may write to.`;
        throw new LullError('conflict', `Start at login cannot be changed: ${messageOf(error)}.`, hint);
      }
    },
  };
}

function macItem(home: string): LoginItem {
  let wasJustAsked = false;
  return {
    refusal: () => describeLoginRefusal(app.getLoginItemSettings().status, wasJustAsked),
    isOn: () => app.getLoginItemSettings().openAtLogin,
    set(openAtLogin) {
      // A macOS login item takes no arguments.
      if (openAtLogin && (process.defaultApp || process.env.LULL_HOME || home !== resolveHome())) {
        const message = 'macOS can start only the installed app at login, on the default data folder.';
        throw new LullError('invalid', message, 'Run this instead: lull service install');
      }
      app.setLoginItemSettings({ openAtLogin });
      wasJustAsked = openAtLogin;
    },
  };
}

export function loginItem(home: string): LoginItem {
  if (process.platform === 'darwin') return macItem(home);
  // The data folder is always passed, because the shell variables that chose it are not set at login.
  const args = [...(process.defaultApp ? [app.getAppPath()] : []), `--home=${home}`];
  return process.platform === 'win32'
    ? windowsLogin(app, process.execPath, [...args, HIDDEN])
    : linuxItem(args);
}
