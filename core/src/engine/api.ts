import { explainStorageError } from '../catalog/storage-errors.ts';
import {
  findExcess,
  isChange,
  LullError,
  messageOf,
  methods,
  parseInput,
  toErrorData,
  type Method,
  type Reply,
} from '../contract/index.ts';
import type { Feature, FolderOwner, OwnerRuntime } from '../features/feature.ts';
import { KeyedCalls } from '../features/idempotency/keyed-calls.ts';
import type { EngineLog } from '../features/log/engine-log.ts';
import { callFailed } from '../features/log/host-events.ts';
import { listLog, type LogQuery } from '../features/log/reader.ts';
import { folderHandlers, folderWithoutCatalog } from '../features/upkeep/folder-api.ts';
import type { Clock } from '../timers/clock.ts';
import { OWNER_FEATURES } from './owner-features.ts';

type MethodsOf<Each> = Each extends { api: infer Methods } ? keyof Methods : never;

// This fails to compile if no feature handles one of the contract's methods.
const API_METHODS: Record<Method, unknown> = Object.assign(
  {},
  ...OWNER_FEATURES.map((feature: Feature) => feature.api),
) as Record<MethodsOf<(typeof OWNER_FEATURES)[number]>, unknown>;

/** Validates and handles a request from any transport. Never rejects. `key` is the request's idempotency key. */
export type Api = (method: unknown, input: unknown, key?: unknown) => Promise<Reply>;

function isMethod(name: unknown): name is Method {
  return typeof name === 'string' && Object.hasOwn(methods, name);
}

/** The window's IPC passes objects, not text, so nothing has checked their size or that they are valid JSON. */
function checkSize(input: unknown): void {
  let excess: LullError | null;
  try {
    excess = findExcess(JSON.stringify(input ?? {}));
  } catch (error) {
    excess = new LullError('invalid', `The request is not JSON: ${messageOf(error)}.`, 'Send plain values.');
  }
  if (excess) throw excess;
}

function serve(
  handlerOf: (method: Method) => unknown,
  context: unknown,
  explain: (error: unknown) => unknown,
  log: EngineLog,
  keyedCalls?: KeyedCalls,
): Api {
  const api: Api = async (method, input, key) => {
    try {
      if (!isMethod(method)) {
        const hint = 'The engine may be older than this client. Stop it and start it again.';
        throw new LullError('invalid', `The engine has no method ${JSON.stringify(method)}.`, hint);
      }
      const handler = handlerOf(method) as (context: unknown, input: unknown) => unknown;
      checkSize(input);
      if (key !== undefined && keyedCalls && isChange(method, input))
        return await keyedCalls.once(key, method, input, () => api(method, input));

      return { value: await handler(context, parseInput(methods[method].input, input ?? {})) };
    } catch (error) {
      const data = toErrorData(explain(error));
      if (data.code === 'internal') log.record(callFailed(String(method), input, error));
      return { error: data };
    }
  };
  return api;
}

export function createApi(runtime: OwnerRuntime, log: EngineLog): Api {
  const { db } = runtime.catalog;
  return serve(
    (method) => API_METHODS[method],
    runtime,
    (error) =>
      db.open || error instanceof LullError
        ? explainStorageError(error, db.name)
        : new LullError('unavailable', 'The engine stopped before it finished the request.', 'Try again.'),
    log,
    runtime.get(KeyedCalls),
  );
}

/** The API for a catalog that cannot be opened. A method that needs the catalog returns the error. */
export function createFolderApi(owner: FolderOwner, clock: Clock, error: unknown, log: EngineLog): Api {
  const handlers: Partial<Record<Method, unknown>> = {
    ...folderHandlers,
    'log.list': (_folder: unknown, query: LogQuery) => listLog(owner.home, query),
  };
  function handlerOf(method: Method): unknown {
    if (!handlers[method]) throw error;
    return handlers[method];
  }
  const folder = folderWithoutCatalog(owner, clock, error);
  return serve(handlerOf, folder, (thrown) => explainStorageError(thrown, owner.home), log);
}
