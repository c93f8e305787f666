import { tryOr } from '../../contract/index.ts';

export interface Service {
  /** The program and its arguments. */
  command: string[];
  home: string;
}

/** Describes systemd or launchd: where its files go, and which commands control it. */
export interface ServiceManager {
  file: (env: NodeJS.ProcessEnv) => string;
  /** A link to the file, without which the service is disabled. */
  link?: (env: NodeJS.ProcessEnv) => string;
  /** The content of the file. It includes `serviceMark`. */
  render: (service: Service) => string;
  commands: (file: string) => {
    /** Runs before `start`, and may fail. */
    unload?: string[];
    /** Run in order, these start or restart the service. */
    start: string[][];
    stop: string[];
    /** Runs after the file has been removed. */
    reload?: string[];
    /** Fails once the service's process has ended. */
    isActive?: string[];
  };
  /** The command with which a user reads the service's output. */
  logCommand?: string;
  /** Lingering lets the service run while its user is logged out. */
  lingering?: {
    enable: string[];
    /** The same, as a user would type it. */
    enableByUser: string;
    /** How the user turns it on, if `enable` fails. */
    hint: string;
    /** False if unknown. */
    isOff: (env: NodeJS.ProcessEnv) => Promise<boolean>;
  };
}

const MARK = 'Written by lull service install:';

/** Goes in a comment, so that a later command can tell what the file starts without parsing its format. */
export function serviceMark(service: Service): string {
  // Two dashes would end an XML comment.
  return `${MARK} ${JSON.stringify(service).replaceAll('-', '\\u002d')}`;
}

/** Null for a file that Lull did not write. */
export function readService(text: string): Service | null {
  const json = new RegExp(`${MARK} (\\{[^\\n]*\\})`).exec(text)?.[1] ?? '';
  return tryOr(() => JSON.parse(json) as Service, null);
}
