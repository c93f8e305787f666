// The entry point of the keeper's process. Its arguments are the folder of the runs and its own name.
import { listenAt } from '../platform/ipc/local-socket.ts';
import { currentBoot, identify } from '../platform/process-probe.ts';
import { systemClock } from '../platform/system-clock.ts';
import { RunFiles } from '../tasks/output/run-files.ts';
import { Keeper } from './keeper.ts';

// The engine that started it may have died before it could connect.
const FIRST_CONNECTION_MS = 10_000;

const [root, name] = process.argv.slice(2);
if (!root || !name) throw new Error('The keeper is started by the engine, not by hand.');

const files = new RunFiles(root);
const id = { ...identify(process.pid), name, boot: currentBoot() };
const keeper = new Keeper(id, files, systemClock, () => server.close());
const server = await listenAt(files.socket(name), (socket) => keeper.accept(socket));

for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(signal, () => keeper.shutDown());
setTimeout(() => keeper.exitIfIdle(), FIRST_CONNECTION_MS).unref();
process.stdout.on('error', () => {}).write('ready\n');
