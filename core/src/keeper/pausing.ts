import { spawn } from 'node:child_process';
import type { ProcessId } from '../platform/process-table.ts';
import { listFamily, signal } from '../platform/process-tree.ts';

const MAX_ROUNDS = 20;

// If the keeper is killed, its pipe closes with no "done", and the shell continues all that it was told of.
const GUARD =
  'while read id; do [ "$id" = done ] && exit; all="$all $id"; done; for id in $all; do kill -s CONT -- "$id"; done';

/**
 * Stops a run's processes, and answers with the way to continue them. A daemon that has left the run, such as an
 * agent, is spared, since the user's own programs may be talking to it.
 */
export function pauseProcesses(leader: ProcessId): () => void {
  const guard = spawn('/bin/sh', ['-c', GUARD], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    cwd: '/',
  });
  guard.on('error', () => {}).stdin.on('error', () => {});
  const stopped = new Set<number>();

  // A process can fork until it is stopped, so the search goes on until it finds no new one.
  for (let round = 0, fresh = [-leader.pid]; fresh.length > 0 && round < MAX_ROUNDS; round += 1) {
    guard.stdin.write(fresh.map((id) => `${id}\n`).join(''));
    for (const id of fresh) {
      signal(id, 'SIGSTOP');
      stopped.add(id);
    }
    fresh = listFamily(leader).filter((pid) => !stopped.has(pid));
  }
  return () => {
    for (const id of [...stopped].reverse()) signal(id, 'SIGCONT');
    guard.stdin.end('done\n');
  };
}
