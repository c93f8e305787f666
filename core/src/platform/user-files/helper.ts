// The process that makes the calls on one mount. If the mount hangs, only this process hangs with it.
import { createInterface } from 'node:readline';
import { platform } from '../current.ts';
import type { HelperAnswer, HelperMessage, HelperRequest } from './helper-protocol.ts';
import { runOperation, watchListeners } from './operations.ts';
import { findMount, pathAt } from './walk.ts';

const send = (message: HelperMessage): void => void process.stdout.write(`${JSON.stringify(message)}\n`);
// An ordinary exit would wait for the threads that are stuck in the kernel.
const end = (): void => void process.kill(process.pid, 'SIGKILL');

async function answer({ operation, at, args }: HelperRequest): Promise<HelperAnswer> {
  const mountAt = platform.readMounts();
  if (operation !== 'readFolder' && operation !== 'close') {
    const elsewhere = await findMount(at, operation !== 'lstat', (folder) =>
      folder === at.folder ? undefined : mountAt(folder),
    );
    if (elsewhere) return { elsewhere };
  }
  const handle = args[0] as number;
  if (operation === 'watch') watchListeners.set(handle, (event) => send({ type: 'event', handle, event }));
  try {
    return { value: await runOperation(operation, pathAt(at), args) };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { error: { code, message } };
  }
}

process.stdout.on('error', end);
createInterface({ input: process.stdin })
  .on('line', (line) => {
    const request = JSON.parse(line) as HelperRequest;
    void answer(request).then((result) => send({ type: 'answer', id: request.id, answer: result }));
  })
  .on('close', end);
send({ type: 'ready' });
