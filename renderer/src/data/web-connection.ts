import { IDEMPOTENCY_HEADER } from '@lull/core/internal/contract';
import type { DesktopApi, ErrorData, Reply, Topic } from '@lull/core/internal/contract';

const RECONNECT_MS = 1000;

/** The waits before an action whose reply was lost is sent again. Much later, it would surprise its user. */
const RESEND_AFTER_MS = [200, 800, 2000];

const NO_RESPONSE: ErrorData = {
  code: 'unavailable',
  message: 'The server is not responding.',
  hint: 'Check that Lull’s web server is running, and your tunnel if you use one. This page reconnects by itself.',
};

/** It stays in a form or a message after the server is back, so it must still be true then. */
const UNANSWERED_CHANGE: ErrorData = {
  code: 'unavailable',
  message: 'The server was not responding when this was sent.',
  hint: 'Try again once the status bar shows that the engine is running. It will not be done twice.',
};

const WRONG_TOKEN: ErrorData = {
  code: 'unavailable',
  message: 'The token in this address is no longer valid.',
  hint: 'Open the address that Lull’s web server printed when it started.',
};

type Listener = (topics: Topic[] | 'all') => void;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Null if no reply came. Addresses are relative, which keeps the token in them. */
async function post(method: string, input: unknown, key: string | undefined): Promise<Reply | null> {
  try {
    // Under the page's own policy, some browsers would give the origin as "null".
    const referrerPolicy = 'same-origin';
    const response = await fetch(`api/${method}`, {
      method: 'POST',
      headers: key === undefined ? {} : { [IDEMPOTENCY_HEADER]: key },
      body: JSON.stringify(input),
      referrerPolicy,
    });
    return response.status === 401 ? { error: WRONG_TOKEN } : ((await response.json()) as Reply);
  } catch {
    return null;
  }
}

const call: DesktopApi['call'] = async (method, input, key) => {
  let reply = await post(method, input, key);
  for (const waitMs of key === undefined ? [] : RESEND_AFTER_MS)
    reply ??= await sleep(waitMs).then(() => post(method, input, key));
  return reply ?? { error: key === undefined ? NO_RESPONSE : UNANSWERED_CHANGE };
};

/** Forwards the topics of one event stream, and returns how the stream ended. */
function stream(listener: Listener, signal: AbortSignal): Promise<'lost' | 'refused'> {
  return new Promise((resolve) => {
    const events = new EventSource('events');
    function end(): void {
      resolve(events.readyState === EventSource.CLOSED ? 'refused' : 'lost');
      // EventSource's own reconnection stops for good at the first response that is not a stream.
      events.close();
      signal.removeEventListener('abort', end);
    }
    events.addEventListener('message', ({ data }: MessageEvent<string>) =>
      listener(JSON.parse(data) as Topic[] | 'all'),
    );
    events.addEventListener('error', end);
    signal.addEventListener('abort', end);
  });
}

/** The server opens each stream with `all`. A new kind of failure also reports `all`, so that queries show it. */
async function listen(listener: Listener, signal: AbortSignal): Promise<void> {
  let reportedEnding: string | null = null;
  const forward: Listener = (topics) => {
    reportedEnding = null;
    listener(topics);
  };
  while (!signal.aborted) {
    const ending = await stream(forward, signal);
    if (ending !== reportedEnding && !signal.aborted) listener('all');
    reportedEnding = ending;
    await sleep(RECONNECT_MS);
  }
}

/** A browser opens at most six connections to a host, so one tab holds the stream and relays it to the others. */
const subscribe: DesktopApi['subscribe'] = (listener) => {
  const name = `lull:${new URL('events', location.href).pathname}`;
  const tabs = new BroadcastChannel(name);
  const ending = new AbortController();
  const { signal } = ending;
  tabs.addEventListener('message', ({ data }: MessageEvent<Topic[] | 'all'>) => listener(data));
  const broadcast: Listener = (topics) => {
    tabs.postMessage(topics);
    listener(topics);
  };
  navigator.locks
    .request(name, { signal }, () => listen(broadcast, signal))
    // A browser that blocks site data refuses locks too.
    .catch(() => listen(listener, signal));
  return () => {
    ending.abort();
    tabs.close();
  };
};

const saveText: DesktopApi['saveText'] = async (suggestedName, text) => {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = suggestedName;
  link.click();
  URL.revokeObjectURL(link.href);
  return true;
};

/** The part of the desktop API that a browser can provide, over HTTP. */
export const webConnection = { call, subscribe, saveText };
