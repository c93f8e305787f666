import { constants } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';

/** It reads only the links in /proc, and never follows one, which could lead into a mount that hangs. */
export async function listOpenForWriting(): Promise<string[]> {
  const found = new Set<string>();
  async function inspect(link: string): Promise<void> {
    const path = await readlink(link);
    // The link's own mode says how the file was opened.
    if (path.startsWith('/') && !found.has(path) && (await lstat(link)).mode & constants.S_IWUSR)
      found.add(path);
  }
  async function inspectAll(pid: string): Promise<void> {
    const descriptors = await readdir(`/proc/${pid}/fd`);
    await Promise.allSettled(descriptors.map((fd) => inspect(`/proc/${pid}/fd/${fd}`)));
  }
  // All at once: in a busy engine, each step that waits for the one before also waits for a commit.
  await Promise.allSettled((await readdir('/proc')).filter((name) => /^\d+$/.test(name)).map(inspectAll));
  return [...found];
}
