/** How Lull was installed, as the launcher reports it. */
export interface Installation {
  /** The program and arguments that run the `lull` command from any folder, with no PATH, as a service must. */
  command: string[];
  /** The folder of the built console. */
  consoleFolder: string;
  /** The program and arguments that open the desktop app. Null where there is none, as after an install from npm. */
  app: string[] | null;
}
