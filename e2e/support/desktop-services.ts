// Mocks of the desktop services that Lull uses over D-Bus. Each must be started before the app.
import { expect } from '@playwright/test';
import type { Bus, BusObject } from './bus.ts';

const LOGIND = { name: 'org.freedesktop.login1', path: '/org/freedesktop/login1' };
const NOTIFICATIONS = { name: 'org.freedesktop.Notifications', path: '/org/freedesktop/Notifications' };
const WATCHER = { name: 'org.kde.StatusNotifierWatcher', path: '/StatusNotifierWatcher' };
const POWER = { name: 'org.freedesktop.PowerManagement', path: '/org/freedesktop/PowerManagement/Inhibit' };

export interface Logind {
  /** True while the app holds an inhibitor lock that delays sleep. */
  hasSleepLock: () => Promise<boolean>;
  hasShutdownLock: () => Promise<boolean>;
  announce: (event: 'suspend' | 'resume') => Promise<void>;
  announceShutdown: () => Promise<void>;
  /** Makes this the only inhibitor that logind lists. */
  inhibitIdle: (who: string, why: string) => Promise<void>;
}

export async function startLogind(bus: Bus): Promise<Logind> {
  await bus.mock(LOGIND, '--template', 'logind');
  async function hasLock(kind: string): Promise<boolean> {
    const [locks] = await bus.call<[string[][]]>(LOGIND, `${LOGIND.name}.Manager.ListInhibitors`);
    return locks.some(([what]) => what === kind);
  }
  return {
    hasSleepLock: () => hasLock('sleep'),
    hasShutdownLock: () => hasLock('shutdown'),
    async inhibitIdle(who, why) {
      const code = `ret = [("idle", "${who}", "${why}", "block", ${process.getuid?.()}, ${process.pid})]`;
      const method = `('${LOGIND.name}.Manager', 'ListInhibitors', '', 'a(ssssuu)', '${code}')`;
      await bus.call(LOGIND, 'org.freedesktop.DBus.Mock.AddMethod', method);
    },
    announceShutdown: () => bus.emit(LOGIND, 'PrepareForShutdown', 'b', '[<true>]'),
    announce: (event) => bus.emit(LOGIND, 'PrepareForSleep', 'b', `[<${event === 'suspend'}>]`),
  };
}

export interface NotificationServer {
  shown: () => Promise<{ title: string; body: string }[]>;
  /** Notifications are numbered from 1. */
  click: (id: number) => Promise<void>;
}

export async function startNotificationServer(bus: Bus): Promise<NotificationServer> {
  const parameters = JSON.stringify({ capabilities: 'actions body body-markup' });
  await bus.mock(NOTIFICATIONS, '--template', 'notification_daemon', '--parameters', parameters);
  return {
    async shown() {
      const calls = await bus.callsOf<[string, number, string, string, string]>(NOTIFICATIONS, 'Notify');
      return calls.map(([, , , title, body]) => ({ title, body }));
    },
    click: (id) => bus.emit(NOTIFICATIONS, 'ActionInvoked', 'us', `[<uint32 ${id}>, <'default'>]`),
  };
}

export interface Panel {
  labels: () => Promise<string[]>;
  /** Waits until the tray's menu offers this, and chooses it. */
  choose: (label: string) => Promise<void>;
}

type MenuNode = [id: number, properties: { label?: string; enabled?: boolean }, children: MenuNode[]];

export async function startPanel(bus: Bus): Promise<Panel> {
  await bus.mock(WATCHER, WATCHER.name, WATCHER.path, WATCHER.name);
  await bus.addMethod(WATCHER, 'RegisterStatusNotifierItem', 's');
  const hasHost = `('${WATCHER.name}', 'IsStatusNotifierHostRegistered', <true>)`;
  await bus.call(WATCHER, 'org.freedesktop.DBus.Mock.AddProperty', hasHost);

  async function readMenu(): Promise<{ menu: BusObject; items: MenuNode[] } | null> {
    const [registered] = (await bus.callsOf<[string]>(WATCHER, 'RegisterStatusNotifierItem')).at(-1) ?? [];
    if (!registered) return null;
    // An item registers its bus name, which its object's path may follow.
    const [, name = '', path] = /^([^/]*)(.*)$/.exec(registered) ?? [];
    const [menuPath] = await bus.call<[string]>(
      { name, path: path || '/StatusNotifierItem' },
      'org.freedesktop.DBus.Properties.Get',
      `('org.kde.StatusNotifierItem', 'Menu')`,
    );
    const menu = { name, path: menuPath };
    const [, root] = await bus.call<[number, MenuNode]>(
      menu,
      'com.canonical.dbusmenu.GetLayout',
      '(0, -1, @as [])',
    );
    return { menu, items: root[2] };
  }

  return {
    labels: async () => (await readMenu())?.items.flatMap(([, { label }]) => label || []) ?? [],
    choose: (label) =>
      // A menu that is replaced between the two calls refuses the old item's id.
      expect(async () => {
        const found = await readMenu();
        const item = found?.items.find(([, it]) => it.label === label && it.enabled !== false);
        if (!found || !item) throw new Error(`The tray's menu does not offer "${label}".`);
        const click = `(${item[0]}, 'clicked', <0>, uint32 0)`;
        await bus.call(found.menu, 'com.canonical.dbusmenu.Event', click).catch((error: unknown) => {
          // An app that is told to quit can exit before it replies.
          if (!String(error).includes('NoReply')) throw error;
        });
      }).toPass({ timeout: 20_000 }),
  };
}

/** Returns a function that counts the inhibitors that keep the machine awake. */
export async function startPowerManager(bus: Bus): Promise<() => Promise<number>> {
  await bus.mock(POWER, POWER.name, POWER.path, `${POWER.name}.Inhibit`);
  await bus.addMethod(POWER, 'Inhibit', 'ss', 'u', 'ret = 1');
  await bus.addMethod(POWER, 'UnInhibit', 'u');
  return async () =>
    (await bus.callsOf(POWER, 'Inhibit')).length - (await bus.callsOf(POWER, 'UnInhibit')).length;
}
