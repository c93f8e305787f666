import { app, Menu } from 'electron';
import { menuTemplate } from './menu-template.ts';
import { runInWindow } from './window.ts';

export function installMenu(): void {
  app.setAboutPanelOptions({
    applicationName: 'Lull',
    applicationVersion: app.getVersion(),
    copyright: 'Free software under the MIT licence',
  });
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(menuTemplate(process.platform, (command) => runInWindow({ command }))),
  );
}
