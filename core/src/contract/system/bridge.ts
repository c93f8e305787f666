import type { ErrorData } from '../base/errors.ts';
import type { Reply, Topic } from '../protocol/method.ts';
import type { ConsoleCommandId } from './console-commands.ts';

export type Theme = 'system' | 'light' | 'dark';

export type PathKind = 'folder' | 'file' | 'new file';

/** What the desktop app gives its window, as `window.lull`. */
export interface Bridge {
  call: (method: string, input: unknown) => Promise<Reply>;
  /** Hears of changes, or of `all` when the engine was lost or replaced. Returns the way to stop. */
  subscribe: (listener: (topics: Topic[] | 'all') => void) => () => void;
  /** Opens the system's chooser. Null when it is dismissed. */
  pickPath: (kind: PathKind) => Promise<string | null>;
  /** Asks where to save a text, and saves it. False when the chooser is dismissed. */
  saveText: (suggestedName: string, text: string) => Promise<boolean>;
  /** Gives the window's frame, menus and choosers the console's theme. */
  setTheme: (theme: Theme) => Promise<void>;
  /** Whether the system starts this app, on this data folder, at login. */
  startsAtLogin: () => Promise<boolean>;
  /** Null when it is done, or else why not. */
  setStartsAtLogin: (on: boolean) => Promise<ErrorData | null>;
  /** The path of a `File` that was dropped on the window. Empty when it has none. */
  pathOfDropped: (file: unknown) => string;
  /** Hears what is chosen in a native menu, or by a click on a notification. Returns the way to stop. */
  onCommand: (listener: (id: ConsoleCommandId) => void) => () => void;
  /** Quits, asking first what is to become of running jobs. */
  quit: () => Promise<void>;
}
