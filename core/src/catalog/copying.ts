import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { platform } from '../platform/current.ts';
import type { CopyFailure, CopyRequest } from './copier.ts';

async function runCopier(workerData: CopyRequest): Promise<void> {
  const worker = new Worker(createRequire(import.meta.url).resolve('#copier'), { workerData, execArgv: [] });
  const [failure] = (await once(worker, 'message')) as [CopyFailure];
  if (failure) throw Object.assign(new Error(failure.message), { code: failure.code });
}

/** Reads every page, and rejects as SQLite does if one is damaged. */
export function checkCatalogFile(file: string): Promise<void> {
  return runCopier({ source: file, target: null });
}

/** Makes a verified single-file copy while the source is in use. A failed copy leaves no file behind. */
export async function copyCatalogFile(source: string, target: string): Promise<void> {
  try {
    await runCopier({ source, target });
  } catch (error) {
    removeCatalogFile(target);
    throw error;
  }
}

/** The suffixes of the files that make up a SQLite database. The main file is last. */
export const SQLITE_FILE_SUFFIXES = ['-journal', '-wal', '-shm', ''];

function removeCatalogFile(file: string): void {
  for (const suffix of SQLITE_FILE_SUFFIXES) rmSync(file + suffix, { force: true });
}

/** Renames a file so that a power cut cannot undo it. */
export function renameDurably(from: string, to: string): void {
  renameSync(from, to);
  platform.flushFolder(dirname(to));
}
