import type { ErrorData } from '../base/errors.ts';
import type { Reply, Topic } from '../protocol/method.ts';
import type { ConsoleCommandId } from './console-commands.ts';

export type Theme = 'system' | 'light' | 'dark';

export type PathKind = 'folder' | 'file' | 'new file';

/** What the app asks of its window: to run a command, or to open an address such as `#/schedules/backup`. */
export type WindowRequest = { command: ConsoleCommandId } | { address: string };

/** What the desktop app gives its window, as `window.lull`. */
export interface DesktopApi {
  /** A change that is sent again with the same `key` is made only once. */
  call: (method: string, input: unknown, key?: string) => Promise<Reply>;
  /** Reports changed topics, or `all` when the engine was lost or replaced. Returns a function that unsubscribes. */
  subscribe: (listener: (topics: Topic[] | 'all') => void) => () => void;
  /** Opens the system's chooser, at the path that is already `typed` if there is one. Null when it is dismissed. */
  pickPath: (kind: PathKind, typed?: string) => Promise<string | null>;
  /** Asks where to save a text, and saves it. False when the chooser is dismissed. */
  saveText: (suggestedName: string, text: string) => Promise<boolean>;
  /** Gives the window's frame, menus and choosers the console's theme. */
  setTheme: (theme: Theme) => Promise<void>;
  /** Whether the system starts this app, on this data folder, at login. */
  startsAtLogin: () => Promise<boolean>;
  /** Returns null on success, or else the error. */
  setStartsAtLogin: (on: boolean) => Promise<ErrorData | null>;
  /** The path of a `File` that was dropped on the window. Empty when it has none. */
  pathOfDropped: (file: unknown) => string;
  /** Reports requests from the native menus, clicked notifications and `lull open`. Returns a function that unsubscribes. */
  onCommand: (listener: (request: WindowRequest) => void) => () => void;
  /** Quits, asking first what to do with running jobs. */
  quit: () => Promise<void>;
}
