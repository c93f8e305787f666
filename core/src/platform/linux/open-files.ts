import { constants } from 'node:fs';
import { lstat, readdir, readlink, realpath } from 'node:fs/promises';

export async function findBeingWritten(paths: string[]): Promise<Set<string>> {
  const found = new Set<string>();
  if (paths.length === 0) return found;
  const byRealPath = new Map(
    await Promise.all(paths.map(async (path) => [await realpath(path).catch(() => path), path] as const)),
  );

  async function inspect(link: string): Promise<void> {
    const path = byRealPath.get(await readlink(link));
    // The link's own mode says how the file was opened.
    if (path !== undefined && (await lstat(link)).mode & constants.S_IWUSR) found.add(path);
  }
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
    await Promise.allSettled(descriptors.map((fd) => inspect(`/proc/${pid}/fd/${fd}`)));
  }
  return found;
}
