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

/** ffmpeg and ImageMagick number their frames at a `%d`, and read `[0]`, `*` and `?` as choices of their own. */
const SPECIAL_TO_TOOLS = /[%[\]*?]/g;

/** The result's own name, which tools read the format from and some write into the file, made safe for them. */
export function temporaryFileName(resultName: string): string {
  return resultName.replace(SPECIAL_TO_TOOLS, '_');
}
