import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LoginItemSettings, LoginItemSettingsOptions, Settings } from 'electron';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { APP_ID } from './app-id.ts';
import { windowsLogin } from './windows-login.ts';

const PROGRAM = String.raw`C:\Program Files\Lull\lull-desktop.exe`;
const ARGS = [String.raw`--home=C:\Users\Ana Lima\lull`, '--hidden'];
const LINE = `"${PROGRAM}" "${ARGS[0]}" --hidden`;

/** The Run key, treated as Electron's source for Windows treats it. */
function createRegistry(values: Record<string, string> = {}) {
  const disabled = new Set<string>();
  const quote = (word: string): string => (/[ "]/.test(word) ? `"${word.replaceAll('"', '\\"')}"` : word);
  const format = ({ path = PROGRAM, args = [] }: LoginItemSettingsOptions): string =>
    [path.replace(/^"(.*)"$/, '$1'), ...args].map(quote).join(' ');
  const programOf = (line: string): string | undefined => /^"[^"]*"|^\S*/.exec(line)?.[0];
  const app = {
    name: 'Lull',
    setLoginItemSettings({ name = APP_ID, ...settings }: Settings): void {
      if (settings.openAtLogin) values[name] = format(settings);
      else delete values[name];
    },
    getLoginItemSettings(options: LoginItemSettingsOptions = {}) {
      const launchItems = Object.entries(values)
        .filter(([, line]) => programOf(line) === programOf(options.path ?? PROGRAM))
        .map(([name]) => ({ name, scope: 'user', enabled: !disabled.has(name) }));
      const executableWillLaunchAtLogin = launchItems.some(({ enabled }) => enabled);
      const openAtLogin = values[APP_ID] === format(options);
      return { openAtLogin, executableWillLaunchAtLogin, launchItems } as LoginItemSettings;
    },
  };
  return { values, disabled, open: () => windowsLogin(app, PROGRAM, ARGS) };
}

test('under a path with a space, arguments are quoted once and the switch reads as it was set', () => {
  const { values, disabled, open } = createRegistry();
  const item = open();
  expect(item.isOn()).toBe(false);
  item.set(true);
  expect([item.isOn(), values]).toEqual([true, { [APP_ID]: LINE }]);
  disabled.add(APP_ID);
  expect(item.isOn()).toBe(false);
  item.set(false);
  expect(values).toEqual({});
});

test.each([
  ['replaced', false, { [APP_ID]: LINE }],
  ['only removed if the user had turned it off in Windows', true, {}],
])("an earlier Lull's entry is %s", (_what, isDisabled, expected) => {
  const { values, disabled, open } = createRegistry({ 'electron.app.Lull': `"${PROGRAM}" "\\"--hidden\\""` });
  if (isDisabled) disabled.add('electron.app.Lull');
  open();
  expect(values).toEqual(expected);
});

test("the app's id is the one that the installer gives its shortcuts", () => {
  expect(parse(readFileSync(join(import.meta.dirname, '../electron-builder.yml'), 'utf8')).appId).toBe(
    APP_ID,
  );
});
