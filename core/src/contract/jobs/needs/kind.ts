/** A shell line that must exit 0. `path` is the PATH that its job was added from, and the variables are its job's. */
export interface ShellCheck {
  line: string;
  cwd: string;
  path?: string | undefined;
  env?: Record<string, string> | undefined;
  envFile?: string | undefined;
}

/** What a probe may ask of the machine. The engine implements it, because the contract also runs in a browser. */
export interface NeedProbes {
  isOnMains: () => boolean;
  /** In percent. Null if unknown. */
  readCharge: () => number | null;
  hasNetwork: () => boolean;
  /** Null if unknown. */
  readMetered: () => Promise<boolean | null>;
  canConnect: (host: string, port: number) => Promise<boolean>;
  /** A mount point with no drive on it is not present. */
  isPathPresent: (path: string, wasMounted: boolean) => boolean | Promise<boolean>;
  hasFreeBytes: (path: string, bytes: number) => boolean | Promise<boolean>;
  isProgramRunning: (name: string) => Promise<boolean>;
  runCheck: (check: ShellCheck) => Promise<boolean>;
}

/** The job that a need belongs to. */
export interface NeedContext {
  cwd: string;
  /** The PATH that the job was added from. */
  searchPath?: string | undefined;
  /** Makes a path absolute, without reading the disk. */
  resolvePath: (path: string) => string;
}

/** The text after a need's first colon, and its field in the console's form. */
interface NeedArgument {
  /** Unanchored. A dot matches a line break too. */
  pattern: RegExp;
  label: string;
  /** A `size-and-folder` is the two joined by a colon. */
  control: 'text' | 'folder' | 'shell-line' | 'size-and-folder';
  placeholder?: string;
  /** Shown when the field is empty, or fails `pattern` or `isValid`. */
  error: string;
  isValid?: (argument: string) => boolean;
}

/** One way to write a need. */
export interface NeedSyntax<Need> {
  /** As help shows it, such as `path:PATH`. The part before the first colon is the keyword. */
  usage: string;
  /** Its entry in the form's "Wait for" list. */
  label: string;
  argument?: NeedArgument;
  /** Pure. The result is stored as JSON, so changing its keys breaks stored jobs. */
  parse: (argument: string, context: NeedContext) => Need;
}

/** The functions are declared as methods, so that a kind can be used as a kind of the whole union. */
export interface NeedKind<Need> {
  syntaxes: NeedSyntax<Need>[];
  /** The text that parses to this need. */
  toText(need: Need): string;
  /** In words that follow "Waiting for". */
  describe(need: Need): string;
  /** What happened when it stopped holding during a run, as a sentence without its full stop. */
  describeLapse(need: Need): string;
  /** What that does to the run. Work that has lost its drive or its connection cannot go on where it stopped. */
  onLapse: 'pause' | 'interrupt';
  /** A cheap need is probed at each start. A costly one is probed a few at a time, and less often while it stays unmet. */
  isCostly(need: Need): boolean;
  /** A throw or a rejection counts as unmet, and its message is shown with the waiting job. */
  probe(need: Need, probes: NeedProbes): boolean | Promise<boolean>;
}
