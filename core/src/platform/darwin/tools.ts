import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { listingOptions } from '../base/process-listing.ts';

const TIMEOUT_MS = 3000;

/** What one of the system's own programs prints. It rejects if the program fails or takes long. */
export async function readTool(program: string, args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { ...listingOptions(), timeout: TIMEOUT_MS })).stdout;
}

/** The same, for a caller that cannot wait for a promise. Empty if the program fails. */
export function readToolNow(program: string, args: string[]): string {
  const { status, stdout } = spawnSync(program, args, { ...listingOptions(), timeout: TIMEOUT_MS });
  return status === 0 ? stdout : '';
}
