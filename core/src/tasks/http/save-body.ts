import { describeError } from '../../contract/index.ts';
import { appendToFile } from '../../platform/user-files/writes.ts';
import type { Staging } from '../keeper-client/staging.ts';

/** Each write to a share is a message to its helper, so small chunks are gathered. */
const WRITE_BYTES = 2 ** 19;

/** The response was sound, and the drive was not. */
export class UnsavedBody extends Error {}

/** Writes a response's body to the run's temporary file, and passes each chunk on. It holds little of it at a time. */
export async function* saveBody(
  body: AsyncIterable<Buffer>,
  { path, file, umask = 0 }: Staging,
): AsyncIterable<Buffer> {
  let [held, heldBytes]: [Buffer[], number] = [[], 0];
  async function write(): Promise<void> {
    await appendToFile(file, Buffer.concat(held), 0o666 & ~umask).catch((error: unknown) => {
      throw new UnsavedBody(`The response could not be saved as ${path}: ${describeError(error)}`);
    });
    [held, heldBytes] = [[], 0];
  }
  for await (const chunk of body) {
    held.push(chunk);
    heldBytes += chunk.length;
    if (heldBytes >= WRITE_BYTES) await write();
    yield chunk;
  }
  await write();
}
