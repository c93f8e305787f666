import { randomBytes } from 'node:crypto';

const PREFIX = '.lull-tmp-';
const TEMPORARY = /(?:^|[\\/])\.lull-tmp-[\da-f]{12}(?:$|[\\/])/;

/** The name of the hidden folder in which one run writes its result. */
export function createTemporaryName(): string {
  return PREFIX + randomBytes(6).toString('hex');
}

/** Whether a name or a path is such a folder, or is inside one. */
export function isTemporary(path: string): boolean {
  return TEMPORARY.test(path);
}
