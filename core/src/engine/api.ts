import { explainStorageError } from '../catalog/storage-errors.ts';
import {
  findExcess,
  LullError,
  messageOf,
  methods,
  parseInput,
  toErrorData,
  type Method,
  type Reply,
} from '../contract/index.ts';
import { batchHandlers } from '../features/batches/api.ts';
import type { ApiContext, Handlers } from '../features/feature.ts';
import { drainHandlers } from '../features/jobs/drains.ts';
import { engineHandlers } from '../features/jobs/status-api.ts';
import { folderHandlers, type FolderContext } from '../features/upkeep/folder-api.ts';
import { idleHandlers } from '../features/idle/api.ts';
import { jobHandlers } from '../features/jobs/jobs-api.ts';
import { missedHandlers } from '../features/schedules/missed-api.ts';
import { noticeHandlers } from '../features/notices/api.ts';
import { overviewHandlers } from '../features/overview/api.ts';
import { queueHandlers } from '../features/jobs/queues-api.ts';
import { recoveryHandlers } from '../features/jobs/recoveries-api.ts';
import { scheduleHandlers } from '../features/schedules/api.ts';
import { upkeepHandlers } from '../features/upkeep/api.ts';
import { workflowHandlers } from '../features/workflows/api.ts';

const handlers: Handlers<Method> = {
  ...engineHandlers,
  ...queueHandlers,
  ...jobHandlers,
  ...drainHandlers,
  ...recoveryHandlers,
  ...scheduleHandlers,
  ...missedHandlers,
  ...overviewHandlers,
  ...idleHandlers,
  ...batchHandlers,
  ...noticeHandlers,
  ...workflowHandlers,
  ...folderHandlers,
  ...upkeepHandlers,
};

/** Answers any request, however it arrived and whatever it holds. Never rejects. */
export type Api = (method: unknown, input: unknown) => Promise<Reply>;

function isMethod(name: unknown): name is Method {
  return typeof name === 'string' && Object.hasOwn(methods, name);
}

/** The window's IPC has no text to measure on the way, and can carry what JSON cannot. */
function checkSize(input: unknown): void {
  let excess: LullError | null;
  try {
    excess = findExcess(JSON.stringify(input ?? {}));
  } catch (error) {
    excess = new LullError('invalid', `The request is not JSON: ${messageOf(error)}.`, 'Send plain values.');
  }
  if (excess) throw excess;
}

function answering(context: { folder: FolderContext }, explain: (error: unknown) => unknown): Api {
  const { opened } = context.folder;
  return async (method, input) => {
    try {
      if (!isMethod(method)) {
        const hint = 'The engine may be older than this client. Stop it and start it again.';
        throw new LullError('invalid', `The engine has no method ${JSON.stringify(method)}.`, hint);
      }
      if ('error' in opened && !Object.hasOwn(folderHandlers, method)) throw opened.error;
      checkSize(input);
      const handler = handlers[method] as (api: unknown, input: unknown) => unknown;
      return { value: await handler(context, parseInput(methods[method].input, input ?? {})) };
    } catch (error) {
      return { error: toErrorData(explain(error)) };
    }
  };
}

export function createApi(context: ApiContext): Api {
  const { db } = context.runtime.catalog;
  return answering(context, (error) =>
    db.open || error instanceof LullError
      ? explainStorageError(error, db.name)
      : new LullError('unavailable', 'The engine stopped before it was done.', 'Try again.'),
  );
}

/** For a catalog that cannot be opened. A method that needs it is answered with the reason. */
export function createFolderApi(folder: FolderContext): Api {
  return answering({ folder }, (error) => explainStorageError(error, folder.home));
}
