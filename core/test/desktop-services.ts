import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createBroker, createClient, type MessageBus } from 'dbus-native';
import { onTestFinished } from 'vitest';
import { busObject, type BusObject } from '../src/platform/linux/desktop/bus.ts';
import { LOGIND } from '../src/platform/linux/desktop/logind.ts';
import type { Sandbox } from './sandbox.ts';
import { createSandbox } from './world.ts';

const UID = process.getuid?.() ?? 0;

// oxlint-disable-next-line typescript/no-explicit-any
type Methods = Record<string, [input: string, output: string, answer: (...args: any[]) => unknown]>;
type Properties = Record<string, [type: string, read: () => unknown]>;

/** A program on a bus. */
export class Service {
  readonly bus: MessageBus;

  constructor(socket: string) {
    this.bus = createClient({ socket });
    this.bus.connection.on('error', () => {});
    onTestFinished(() => this.bus.close());
  }

  async offer(object: BusObject, methods: Methods, properties: Properties = {}): Promise<this> {
    const implementation = Object.fromEntries(
      Object.entries(methods).map(([name, method]) => [name, method[2]]),
    );
    for (const [name, [, get]] of Object.entries(properties))
      Object.defineProperty(implementation, name, { get });
    this.bus.exportInterface(implementation, object.path, {
      name: object.interface,
      methods: Object.fromEntries(Object.entries(methods).map(([name, [i, o]]) => [name, [i, o, [], []]])),
      properties: Object.fromEntries(Object.entries(properties).map(([name, [type]]) => [name, type])),
    });
    await this.bus.requestName(object.name, 0);
    return this;
  }
}

interface MockLogin {
  uid: number;
  Type: string;
  Class: string;
  State: string;
  Active: boolean;
  LockedHint: boolean;
  Display: string;
}

export interface MockLogind {
  /** What, who, why, mode and process. */
  inhibitors: [string, string, string, string, number?][];
  logIn: (login?: Partial<MockLogin>) => Promise<MockLogin>;
  announce: (event: 'suspend' | 'resume') => void;
}

/** A sandbox with a runtime folder and two private buses, in this process. Its environment is that of a service. */
export class MockDesktop {
  readonly sandbox: Sandbox = createSandbox();
  readonly runtimeFolder = join(this.sandbox.root, 'run');
  readonly #sockets = {
    session: join(this.runtimeFolder, 'bus'),
    system: join(this.sandbox.root, 'system-bus'),
  };

  static async start(): Promise<MockDesktop> {
    const desktop = new MockDesktop();
    mkdirSync(desktop.runtimeFolder);
    desktop.sandbox.env.XDG_RUNTIME_DIR = desktop.runtimeFolder;
    desktop.sandbox.env.DBUS_SYSTEM_BUS_ADDRESS = `unix:path=${desktop.#sockets.system}`;
    for (const socket of Object.values(desktop.#sockets)) {
      const broker = createBroker();
      await new Promise((resolve) => broker.listen({ socket }, resolve));
      onTestFinished(() => void broker.close());
    }
    return desktop;
  }

  service(bus: 'session' | 'system' = 'session'): Service {
    return new Service(this.#sockets[bus]);
  }

  mutter(readIdleMs: () => number | Promise<number>): Promise<Service> {
    const monitor = busObject('org.gnome.Mutter.IdleMonitor', { path: '/org/gnome/Mutter/IdleMonitor/Core' });
    return this.service().offer(monitor, { GetIdletime: ['', 't', readIdleMs] });
  }

  userManager(readEnvironment: () => string[]): Promise<Service> {
    const manager = busObject('org.freedesktop.systemd1', { interface: 'org.freedesktop.systemd1.Manager' });
    return this.service().offer(manager, {}, { Environment: ['as', readEnvironment] });
  }

  async logind(): Promise<MockLogind> {
    const logins: MockLogin[] = [];
    const inhibitors: MockLogind['inhibitors'] = [];
    const [sessionPath, userPath] = [`${LOGIND.path}/session/s`, `${LOGIND.path}/user/u`];
    const service = await this.service('system').offer(LOGIND, {
      ListSessions: [
        '',
        'a(susso)',
        () => logins.map(({ uid }, id) => [`${id}`, uid, '', 'seat0', sessionPath + id]),
      ],
      ListUsers: ['', 'a(uso)', () => [[UID, '', userPath]]],
      ListInhibitors: [
        '',
        'a(ssssuu)',
        () => inhibitors.map((row) => [...row.slice(0, 4), UID, row[4] ?? 0]),
      ],
    });
    const user = { ...LOGIND, path: userPath, interface: `${LOGIND.name}.User` };
    await service.offer(user, {}, { RuntimePath: ['s', () => this.runtimeFolder] });
    return {
      inhibitors,
      async logIn(more) {
        const usual = {
          Type: 'wayland',
          Class: 'user',
          State: 'active',
          Active: true,
          LockedHint: false,
          Display: '',
        };
        const login: MockLogin = { uid: UID, ...usual, ...more };
        const properties = Object.entries(usual).map(([name, value]): [string, Properties[string]] => [
          name,
          [typeof value === 'string' ? 's' : 'b', () => login[name as keyof MockLogin]],
        ]);
        const session = { ...LOGIND, path: sessionPath + logins.length, interface: `${LOGIND.name}.Session` };
        await service.offer(session, {}, Object.fromEntries(properties));
        logins.push(login);
        return login;
      },
      announce: (event) =>
        service.bus.sendSignal(LOGIND.path, LOGIND.interface, 'PrepareForSleep', 'b', [event === 'suspend']),
    };
  }
}
