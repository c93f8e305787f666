import type { App } from 'electron';

type LoginApp = Pick<App, 'name' | 'getLoginItemSettings' | 'setLoginItemSettings'>;

interface Switch {
  isOn: () => boolean;
  set: (on: boolean) => void;
}

/** Start at login on Windows, which is a value in the registry that is named after the app's id. */
export function windowsLogin(app: LoginApp, program: string, args: string[]): Switch {
  // Electron quotes each argument itself. It reads `path` as a command line, which a space would cut short.
  const options = { path: `"${program}"`, args };
  const item = {
    isOn(): boolean {
      const { openAtLogin, executableWillLaunchAtLogin } = app.getLoginItemSettings(options);
      return openAtLogin && executableWillLaunchAtLogin;
    },
    set: (openAtLogin: boolean): void => app.setLoginItemSettings({ ...options, openAtLogin }),
  };

  // A Lull that set no id left its value under Electron's default one, with arguments that do not work.
  const name = `electron.app.${app.name}`;
  const old = app.getLoginItemSettings(options).launchItems.find((each) => each.name === name);
  if (old?.scope === 'user') {
    if (old.enabled) item.set(true);
    app.setLoginItemSettings({ name, openAtLogin: false });
  }
  return item;
}
