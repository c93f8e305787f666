import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import type * as DBus from 'dbus-native';
import { answerOf, connectLocal } from './socket.ts';

// Asking a service must not start it, or KDE's would come up in a GNOME session.
const NO_AUTO_START = 2;
const SIGNAL = 4;

export interface BusObject {
  name: string;
  path: string;
  interface: string;
}

/** The object of a service whose path and interface follow from its name. */
export function busObject(name: string, more: Partial<BusObject> = {}): BusObject {
  return { name, path: `/${name.replaceAll('.', '/')}`, interface: name, ...more };
}

const DAEMON = busObject('org.freedesktop.DBus');

/** The local sockets in a D-Bus address. Other transports would start a program or use the network. */
export function socketsOf(address: string): string[] {
  return address.split(';').flatMap((entry) => {
    const [, kind, value = ''] = /^unix:(?:.*,)?(path|abstract)=([^,]+)/.exec(entry) ?? [];
    return kind ? [(kind === 'abstract' ? '\0' : '') + unescape(value)] : [];
  });
}

/** A connection to a D-Bus daemon. */
export class Bus {
  readonly #socket: Socket;
  readonly #client: DBus.MessageBus;

  static system(env: NodeJS.ProcessEnv): Promise<Bus | null> {
    return Bus.#open(socketsOf(env.DBUS_SYSTEM_BUS_ADDRESS || 'unix:path=/run/dbus/system_bus_socket'));
  }

  /** The bus in the environment, or else the user's own, which outlasts a login. */
  static session(env: NodeJS.ProcessEnv, runtimeFolder = env.XDG_RUNTIME_DIR): Promise<Bus | null> {
    const usersOwn = runtimeFolder ? [join(runtimeFolder, 'bus')] : [];
    return Bus.#open([...socketsOf(env.DBUS_SESSION_BUS_ADDRESS ?? ''), ...usersOwn]);
  }

  static async #open(paths: string[]): Promise<Bus | null> {
    for (const path of paths) {
      const socket = await connectLocal(path).catch(() => null);
      if (socket) return new Bus(socket);
    }
    return null;
  }

  private constructor(socket: Socket) {
    const { createClient } = createRequire(import.meta.url)('dbus-native') as typeof DBus;
    this.#socket = socket;
    this.#client = createClient({ stream: socket, authMethods: ['EXTERNAL'], returnBigInt: false });
    this.#client.connection.on('error', () => socket.destroy());
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  /** Null if the service is not there or refuses. It rejects if the service stays silent, or the bus has gone. */
  async call<Reply>(
    object: BusObject,
    member: string,
    signature = '',
    ...body: unknown[]
  ): Promise<Reply | null> {
    const { name: destination, path } = object;
    const message = { destination, path, interface: object.interface, member, flags: NO_AUTO_START };
    try {
      const reply = this.#client.invoke({ ...message, ...(signature && { signature, body }) });
      return (await answerOf(destination, reply)) as Reply;
    } catch (error) {
      if ((error as DBus.DBusError).reply) return null;
      throw error;
    }
  }

  property<Value>(object: BusObject, name: string): Promise<Value | null> {
    const properties = { ...object, interface: 'org.freedesktop.DBus.Properties' };
    return this.call(properties, 'Get', 'ss', object.interface, name);
  }

  properties<Values>(object: BusObject): Promise<Values | null> {
    const properties = { ...object, interface: 'org.freedesktop.DBus.Properties' };
    return this.call(properties, 'GetAll', 's', object.interface);
  }

  /** The services that are running. */
  async listNames(): Promise<Set<string>> {
    return new Set(await this.call<string[]>(DAEMON, 'ListNames'));
  }

  async onSignal(object: BusObject, member: string, listener: (body: unknown[]) => void): Promise<void> {
    this.#client.connection.on('message', (message: DBus.Message) => {
      // The daemon checks the sender of a broadcast against the rule, but anyone can address a signal to us.
      const isBroadcast = message.type === SIGNAL && !message.destination;
      if (isBroadcast && message.interface === object.interface && message.member === member)
        listener(message.body ?? []);
    });
    const rule = `type='signal',sender='${object.name}',interface='${object.interface}',member='${member}'`;
    await this.call(DAEMON, 'AddMatch', 's', rule);
  }

  onClose(listener: () => void): void {
    this.#socket.once('close', listener);
  }

  close(): void {
    this.#socket.destroy();
  }
}
