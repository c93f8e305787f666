import type { RemoteAddress } from '../../../contract/index.ts';
import type { StoredEnding } from '../../../queue/outcome.ts';
import type { Clock } from '../../../timers/clock.ts';
import type { PathMap } from './path-map.ts';

/** What a worker reports to the program that runs it. */
export type WorkerEvent =
  | { type: 'connected' }
  | { type: 'disconnected' | 'refused'; message: string }
  | { type: 'started'; jobId: number }
  | { type: 'ended'; jobId: number; ending: StoredEnding };

export interface WorkerOptions {
  address: RemoteAddress;
  key: string;
  queue: string;
  name: string;
  slots: number;
  leaseMs: number;
  map: PathMap;
  home: string;
  env: NodeJS.ProcessEnv;
  clock: Clock;
  onEvent: (event: WorkerEvent) => void;
}
