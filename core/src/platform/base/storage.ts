/** A folder that a service copies to other machines. */
export interface SyncedFolder {
  root: string;
  service: string;
}

export type RiskyFileSystem = 'network' | 'fuse';

/** What makes a place unsafe for a catalog. Each is given a real path. */
export interface Storage {
  /** Null for a local file system, and if unknown. */
  classifyFileSystem: (folder: string) => Promise<RiskyFileSystem | null>;
  /** The synced folder that holds `folder`, if this system knows it by its place and not by a mark inside it. */
  locateSyncedFolder?: (folder: string, env: NodeJS.ProcessEnv) => SyncedFolder | null;
  /**
   * Where privacy settings can refuse a file: the setting to change, as a sentence without its full stop, if `text`
   * tells of such a refusal. `text` is an error or a command's output, and `cwd` the folder that it was about.
   */
  explainDenial?: (text: string, cwd: string) => string | null;
}
