/** Something outside Lull that a job waits for. Equal needs have equal JSON, and are probed once. */
export type Need =
  | { type: 'ac' }
  | { type: 'online'; host?: string; port?: number }
  /** `mounted`: a drive was mounted there when the job was made. */
  | { type: 'path'; path: string; mounted?: true }
  | { type: 'check'; line: string; cwd: string; path?: string | undefined };

export interface NeedJudge {
  /** What the latest probe found, however old. It starts no probe. */
  lastKnown: (need: Need) => boolean | undefined;
  /** Whether all of them are known to be met just now. If not, it finds out, and wakes the runner. */
  confirm: (needs: Need[]) => boolean;
}

/** In words that follow "Waiting for". */
export function describeNeed(need: Need): string {
  switch (need.type) {
    case 'ac':
      return 'mains power';
    case 'online':
      return need.host ? `${need.host}:${need.port} to be online` : 'the network to be online';
    case 'path':
      return `${need.path} to be there`;
    case 'check':
      return `the check "${need.line}" to pass`;
  }
}
