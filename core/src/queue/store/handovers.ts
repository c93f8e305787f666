import { REMOTE_KINDS, type RemoteAddress } from '../../contract/index.ts';
import type { Lane } from './backlog.ts';
import type { QueueContext } from '../context.ts';
import { decodeGate } from '../gate.ts';

/** A queue at one Redis. */
export interface Route {
  queue: string;
  url: string;
}

const ADD = `
  INSERT INTO handovers (run_id, queue, url, token)
  SELECT value, ?, ?, (SELECT id FROM identity) || '-' || value || '-' || lower(hex(randomblob(8))) FROM json_each(?)`;

const DROP_UNUSED_PASSWORDS = `
  DELETE FROM remote_passwords WHERE NOT EXISTS (SELECT 1 FROM queues WHERE remote = url)
    AND NOT EXISTS (SELECT 1 FROM handovers WHERE handovers.url = remote_passwords.url)`;

/** Whether a remote queue hands these jobs to its workers. */
export function canTravel({ kind, gate }: Lane): boolean {
  return REMOTE_KINDS.includes(kind) && !decodeGate(gate).here;
}

/** Call in the transaction that claims the runs. */
export function addHandovers({ catalog }: QueueContext, { queue, url }: Route, runIds: number[]): void {
  if (runIds.length === 0) return;
  catalog.sql(ADD).run(queue, url, JSON.stringify(runIds));
  catalog.mark('handovers');
}

export function countHandedOver({ catalog }: QueueContext, { queue, url }: Route): number {
  const count = 'SELECT count(*) AS value FROM handovers WHERE queue = ? AND url = ? AND ended = 0';
  return catalog.number(count, queue, url) ?? 0;
}

/** Those that queues have now, and those that jobs are still out on. */
export function listRoutes({ catalog }: QueueContext): Route[] {
  const routes = `
    SELECT name AS queue, remote AS url FROM queues WHERE remote IS NOT NULL
    UNION SELECT DISTINCT queue, url FROM handovers ORDER BY queue`;
  return catalog.sql<Route>(routes).all();
}

/** With the stored password, or else the environment's. */
export function readAddress({ catalog }: QueueContext, url: string, env: NodeJS.ProcessEnv): RemoteAddress {
  const row = catalog
    .sql<{ password: string }>('SELECT password FROM remote_passwords WHERE url = ?')
    .get(url);
  return { url, password: row?.password ?? env.LULL_REMOTE_PASSWORD ?? null };
}

export function storePassword({ catalog }: QueueContext, url: string, password: string): void {
  catalog.sql('INSERT OR REPLACE INTO remote_passwords VALUES (?, ?)').run(url, password);
}

export function dropUnusedPasswords({ catalog }: QueueContext): void {
  catalog.sql(DROP_UNUSED_PASSWORDS).run();
}
