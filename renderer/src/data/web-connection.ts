import type { DesktopApi, ErrorData, Reply, Topic } from '@lull/core/internal/contract';

const TRY_AGAIN_MS = 1000;

const NO_ANSWER: ErrorData = {
  code: 'unavailable',
  message: 'The server does not answer.',
  hint: 'Check that "lull serve --web" is running, and your tunnel if you use one. This page reconnects by itself.',
};

const WRONG_TOKEN: ErrorData = {
  code: 'unavailable',
  message: 'The token in this address is no longer the server’s.',
  hint: 'Open the address that "lull serve --web" printed.',
};

type Listener = (topics: Topic[] | 'all') => void;

/** Addresses are relative, which keeps the token in them. */
export const call: DesktopApi['call'] = async (method, input) => {
  try {
    // Under the page's own policy, some browsers would give the origin as "null".
    const referrerPolicy = 'same-origin';
    const response = await fetch(`api/${method}`, {
      method: 'POST',
      body: JSON.stringify(input),
      referrerPolicy,
    });
    return response.status === 401 ? { error: WRONG_TOKEN } : ((await response.json()) as Reply);
  } catch {
    return { error: NO_ANSWER };
  }
};

/** Passes on one stream's topics, and answers how it ended. */
function stream(listener: Listener, signal: AbortSignal): Promise<'lost' | 'refused'> {
  return new Promise((resolve) => {
    const events = new EventSource('events');
    function end(): void {
      resolve(events.readyState === EventSource.CLOSED ? 'refused' : 'lost');
      // Left to itself, it would give up for good at the first answer that is not a stream.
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

/** The server opens each stream with `all`. A new kind of failure is told the same way, so that reads show it. */
async function hear(listener: Listener, signal: AbortSignal): Promise<void> {
  let told: string | null = null;
  const heard: Listener = (topics) => {
    told = null;
    listener(topics);
  };
  while (!signal.aborted) {
    const ending = await stream(heard, signal);
    if (ending !== told && !signal.aborted) listener('all');
    told = ending;
    await new Promise((resolve) => setTimeout(resolve, TRY_AGAIN_MS));
  }
}

/** A browser opens six connections to a host in all, so one tab holds the stream and tells the others. */
export const subscribe: DesktopApi['subscribe'] = (listener) => {
  const name = `lull:${new URL('events', location.href).pathname}`;
  const tabs = new BroadcastChannel(name);
  const ending = new AbortController();
  const { signal } = ending;
  tabs.addEventListener('message', ({ data }: MessageEvent<Topic[] | 'all'>) => listener(data));
  const tellAll: Listener = (topics) => {
    tabs.postMessage(topics);
    listener(topics);
  };
  navigator.locks
    .request(name, { signal }, () => hear(tellAll, signal))
    // A browser that blocks site data refuses locks too.
    .catch(() => hear(listener, signal));
  return () => {
    ending.abort();
    tabs.close();
  };
};

export const saveText: DesktopApi['saveText'] = async (suggestedName, text) => {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = suggestedName;
  link.click();
  URL.revokeObjectURL(link.href);
  return true;
};
