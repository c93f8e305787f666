import type { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { SECOND } from '../../../contract/index.ts';
import { startStopwatch, type Clock } from '../../../timers/clock.ts';
import type { Display, DisplayAbilities } from './display.ts';
import type { ReportedInhibitor } from './inhibitors.ts';
import { answerOf, connectLocal } from './socket.ts';
import { COOKIE_NAME, readCookies } from './xauthority.ts';

// Listing them takes a request for each client.
const LIST_INHIBITORS_EVERY_MS = 1.5 * SECOND;
const CLIENT_PID = 2;

// The parts of the package x11 that are used here, since it has no types. A callback returns that it handled an error.
type Callback<Value> = (error: unknown, value: Value) => boolean;

interface Extensions {
  'screen-saver': { QueryInfo: (window: number, done: Callback<{ idle: number }>) => void };
  randr: {
    GetScreenResourcesCurrent: (window: number, done: Callback<{ outputs: number[] }>) => void;
    GetOutputInfo: (output: number, time: number, done: Callback<{ name: string }>) => void;
  };
  res: {
    QueryClients: (done: Callback<{ resourceBase: number }[]>) => void;
    QueryClientResources: (client: number, done: Callback<{ resourceType: number }[]>) => void;
    QueryClientIds: (
      specs: { client: number; mask: number }[],
      done: Callback<{ value: number[] }[]>,
    ) => void;
  };
}

interface Client extends EventEmitter {
  atoms: Record<string, number>;
  require: <Name extends keyof Extensions>(name: Name, done: Callback<Extensions[Name]>) => void;
  QueryExtension: (name: string, done: Callback<{ present: number }>) => void;
  InternAtom: (onlyIfExists: boolean, name: string, done: Callback<number>) => void;
}

interface Connection {
  client: Client;
  screen: { root: number }[];
}

/** Null if the server refuses the request. */
function ask<Value>(request: (done: Callback<Value>) => void): Promise<Value | null> {
  const { promise, resolve } = Promise.withResolvers<Value | null>();
  request((error, value) => (resolve(error ? null : value), true));
  return answerOf('the X server', promise);
}

function logIn(socket: Socket, display: string, cookie: string): Promise<Connection | null> {
  const x11 = createRequire(import.meta.url)('x11') as {
    createClient: (options: object, done: Callback<Connection>) => Client;
  };
  const auth = { name: cookie && COOKIE_NAME, data: cookie };
  return ask((done) =>
    x11
      .createClient({ display, stream: socket, auth, disableBigRequests: true }, done)
      .on('error', () => socket.destroy()),
  );
}

/** No request tells who called XScreenSaverSuspend, but the server lists a resource of this type for each caller. */
async function listSuspenders(client: Client, res: Extensions['res']): Promise<ReportedInhibitor[]> {
  const type = await ask<number>((done) => client.InternAtom(false, 'SaverSuspend', done));
  const clients = (await ask(res.QueryClients)) ?? [];
  const each = clients.map(async ({ resourceBase }): Promise<ReportedInhibitor[]> => {
    const resources = await ask<{ resourceType: number }[]>((done) =>
      res.QueryClientResources(resourceBase, done),
    );
    if (!resources?.some(({ resourceType }) => resourceType === type)) return [];
    const spec = { client: resourceBase, mask: CLIENT_PID };
    const pid = (await ask<{ value: number[] }[]>((done) => res.QueryClientIds([spec], done)))?.[0]?.value[0];
    const name = pid ? await readFile(`/proc/${pid}/comm`, 'utf8').catch(() => '') : '';
    return [{ who: name.trim() || null, why: null, pid }];
  });
  return (await Promise.all(each)).flat();
}

/** It has an extension of that name since 23.1. Before, only the names of its outputs give it away. */
async function isXwayland(client: Client, root: number): Promise<boolean> {
  if ((await ask<{ present: number }>((done) => client.QueryExtension('XWAYLAND', done)))?.present)
    return true;
  const randr = await ask<Extensions['randr']>((done) => client.require('randr', done));
  const resources =
    randr && (await ask<{ outputs: number[] }>((done) => randr.GetScreenResourcesCurrent(root, done)));
  const [output] = resources?.outputs ?? [];
  const info =
    randr && output ? await ask<{ name: string }>((done) => randr.GetOutputInfo(output, 0, done)) : null;
  return info?.name.startsWith('XWAYLAND') ?? false;
}

async function watchServer(
  { client, screen: [screen] }: Connection,
  clock: Clock,
): Promise<DisplayAbilities> {
  const unreadable = (problem: string): DisplayAbilities => ({ input: { problem }, inhibitorSource: null });
  if (screen && (await isXwayland(client, screen.root)))
    return unreadable('The display is XWayland, which sees only the input to its own windows.');
  const saver = await ask<Extensions['screen-saver']>((done) => client.require('screen-saver', done));
  if (!saver || !screen) return unreadable('The X server does not report idle time.');

  // The package shares one cache of atoms among its connections, and a restarted server numbers them anew.
  client.atoms = {};
  const res = await ask<Extensions['res']>((done) => client.require('res', done));
  let listed = { inhibitors: [] as ReportedInhibitor[], age: () => Infinity };
  return {
    input: {
      source: "the X server's screen saver extension",
      async read() {
        if (res && listed.age() >= LIST_INHIBITORS_EVERY_MS)
          listed = { age: startStopwatch(clock), inhibitors: await listSuspenders(client, res) };
        const info = await ask<{ idle: number }>((done) => saver.QueryInfo(screen.root, done));
        return { idleMs: info?.idle ?? 0, inhibitors: listed.inhibitors };
      },
    },
    inhibitorSource: res && 'the X server',
  };
}

/** Null if no server has this display. `authorities` are the files that may hold its cookie. */
export async function connectX11(
  number: string,
  authorities: string[],
  clock: Clock,
): Promise<Display | null> {
  const path = `/tmp/.X11-unix/X${number}`;
  // With no cookie, a server still admits the users that it was told to.
  for (const cookie of [...(await readCookies(authorities, number)), '']) {
    const socket = (await connectLocal(path)) ?? (await connectLocal(`\0${path}`));
    if (!socket) return null;
    try {
      const connection = await logIn(socket, `:${number}`, cookie);
      if (connection)
        return {
          type: 'x11',
          ...(await watchServer(connection, clock)),
          get isOpen() {
            return !socket.destroyed;
          },
          close: () => socket.destroy(),
        };
    } catch (error) {
      socket.destroy();
      throw error;
    }
    socket.destroy();
  }
  throw new Error(`the X server at :${number} does not let Lull connect`);
}
