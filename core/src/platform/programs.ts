import { accessSync, constants, statSync } from 'node:fs';
import { platform } from './current.ts';

export function isExecutableFile(path: string): boolean {
  if (!platform.isProgramName(path)) return false;
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function isOnPath(name: string, PATH = process.env.PATH): boolean {
  return platform.programCandidates(name, { PATH, PATHEXT: process.env.PATHEXT }).some(isExecutableFile);
}
