import { homedir, userInfo } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { shellName, tryOr } from '../../contract/index.ts';
import type { LoginSources, Variables } from '../base/platform.ts';

const inFolder = (folder: string, names: string): string[] =>
  names.split(' ').map((name) => join(folder, name));

/** The files that a login shell of this kind may read by itself. A name can hold a `*`. */
function startupFiles(shell: string, env: Variables): string[] {
  const home = env.HOME ?? homedir();
  const ofSh = [join(home, '.profile'), '/etc/profile'];
  switch (shellName(shell)) {
    case 'bash':
      return [...inFolder(home, '.bash_profile .bash_login .bashrc'), ...ofSh, '/etc/bash.bashrc'];
    case 'zsh':
      return [
        ...[home, env.ZDOTDIR ?? home].flatMap((each) => inFolder(each, '.zshenv .zprofile .zshrc .zlogin')),
        ...['/etc', '/etc/zsh'].flatMap((each) => inFolder(each, 'zshenv zprofile zshrc zlogin')),
      ];
    case 'fish':
      return [join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'fish'), '/etc/fish'].flatMap((each) =>
        inFolder(each, 'config.fish fish_variables conf.d/*.fish'),
      );
    case 'csh':
    case 'tcsh':
      return [...inFolder(home, '.tcshrc .cshrc .login'), ...inFolder('/etc', 'csh.cshrc csh.login')];
    default:
      return [...ofSh, ...inFolder(home, '.kshrc .mkshrc'), ...(env.ENV ? [resolve(home, env.ENV)] : [])];
  }
}

/** The system's records of logins, and the sockets and keys of the session that the variables name. */
function sessionFiles(env: Variables): string[] {
  const { SSH_AUTH_SOCK, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS } = env;
  return [
    `/run/systemd/users/${process.getuid?.()}`,
    process.platform === 'darwin' ? '/var/run/utmpx' : '/run/utmp',
    SSH_AUTH_SOCK,
    XAUTHORITY,
    WAYLAND_DISPLAY && XDG_RUNTIME_DIR && resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY),
    /^unix:path=([^,;]+)/.exec(DBUS_SESSION_BUS_ADDRESS ?? '')?.[1],
  ].filter((path): path is string => path !== undefined && isAbsolute(path));
}

export function loginShellOf(env: Variables): string {
  return env.SHELL || tryOr(() => userInfo().shell, null) || '/bin/sh';
}

export function loginSources(env: Variables): LoginSources {
  const shell = loginShellOf(env);
  return { shell, startupFiles: startupFiles(shell, env), sessionFiles: sessionFiles(env) };
}
