import childProcess from 'node:child_process';
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { Readable } from 'node:stream';
import workerThreads from 'node:worker_threads';
import Database from 'better-sqlite3';
import { platform } from '../../../src/platform/current.ts';
import { replacements, type Replacements } from './replaced-modules.ts';
import type { UserSimulation } from './user-simulation.ts';

const { statSync, lstatSync } = fs;

type AnyFunction = (...args: unknown[]) => unknown;

const promised =
  (call: AnyFunction) =>
  (...args: unknown[]): Promise<unknown> =>
    new Promise((resolve) => resolve(call(...args)));

function openFolder(path: unknown): unknown {
  const entries = fs.readdirSync(path as string, { withFileTypes: true });
  return {
    read: () => Promise.resolve(entries.shift() ?? null),
    close: () => Promise.resolve(),
    [Symbol.asyncIterator]: () => entries.values(),
  };
}

function openFile(path: unknown): unknown {
  const stats = fs.statSync(path as string);
  return {
    stat: () => Promise.resolve(stats),
    createReadStream: () => fs.createReadStream(path as string),
    sync: () => Promise.resolve(),
    close: () => Promise.resolve(),
  };
}

/** Each asynchronous call on a file is made at once, so that no thread races with the fake clock. */
function synchronousFiles(unsimulated: (name: string) => AnyFunction): Record<string, unknown> {
  const calls = fs as unknown as Record<string, AnyFunction | undefined>;
  const names = Object.keys(fs.promises).filter((name) => name !== 'constants');
  return {
    ...Object.fromEntries(
      names.map((name) => [
        name,
        promised((...args) => (calls[`${name}Sync`] ?? unsimulated(name))(...args)),
      ]),
    ),
    opendir: promised(openFolder),
    open: promised(openFile),
  };
}

function copyCatalog(source: string, target: string): void {
  const db = new Database(source, { readonly: true, fileMustExist: true });
  try {
    db.prepare('VACUUM INTO ?').run(target);
  } finally {
    db.close();
  }
}

/**
 * Sends everything that the engine does outside its own thread to this simulation. The change is for the whole process,
 * which runs one seed at a time.
 */
export function simulateOperatingSystem(simulation: UserSimulation): void {
  const { disk, keeper, surroundings, channels, trace } = simulation;
  const unsimulated = (name: string): AnyFunction =>
    function () {
      const error = new Error(`The engine called ${name}, which operating-system.ts does not simulate.`);
      trace.fail('only injected errors occur', error.stack ?? error.message);
      throw error;
    };

  function spawn(program: string, args: string[]): EventEmitter {
    const code = surroundings.runCheck(args.join(' ')) ?? unsimulated(program)();
    const child = Object.assign(new EventEmitter(), { exitCode: code, signalCode: null });
    queueMicrotask(() => ['exit', 'close'].forEach((event) => child.emit(event, code, null)));
    return child;
  }

  Object.assign(fs, {
    statSync: (...args: Parameters<typeof statSync>) =>
      surroundings.withDevice(args[0], disk.withChangeTime(statSync(...args))),
    lstatSync: (...args: Parameters<typeof lstatSync>) =>
      surroundings.withDevice(args[0], disk.withChangeTime(lstatSync(...args))),
    createReadStream: (path: string) => Readable.from([fs.readFileSync(path)]),
    watch: disk.watch,
  });
  Object.assign(fs.promises, synchronousFiles(unsimulated));
  Object.assign(childProcess, { spawn, execFile: unsimulated('execFile') });
  Object.assign(workerThreads, { Worker: unsimulated('Worker') });
  Object.assign(net, { connect: unsimulated('connect') });
  syncBuiltinESMExports();

  Object.assign(platform, {
    readLoginShell: (variables) => Promise.resolve({ variables, umask: undefined, problem: null }),
    loginSources: undefined,
    withoutDescriptors: (program, args) => [program, args],
    listOpenForWriting: () => Promise.resolve([]),
    isUsualMountPoint: () => false,
    readMounts: () => () => undefined,
    flushFolder: () => {},
  } satisfies Partial<typeof platform>);

  Object.assign(replacements, {
    copyCatalogFile: promised((source, target) => {
      copyCatalog(source as string, target as string);
      simulation.catalogCopied(target as string);
    }),
    exchange: channels.exchange,
    runNoticeCommand: channels.runCommand,
    inspectRun: keeper.inspect,
    Keepers: keeper.connect,
    endUnadoptedRuns: keeper.endAll,
  } satisfies Replacements);
}
