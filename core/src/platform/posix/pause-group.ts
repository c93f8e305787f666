import { spawn } from 'node:child_process';
import { signal } from '../base/signal.ts';

const MAX_ROUNDS = 20;

// If this process is killed, the pipe closes without "done", and the shell continues every process id that it has read.
const GUARD =
  'while read id; do [ "$id" = done ] && exit; all="$all $id"; done; for id in $all; do kill -s CONT -- "$id"; done';

export function pauseGroup(leaderPid: number, list: () => number[]): () => void {
  const guard = spawn('/bin/sh', ['-c', GUARD], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    cwd: '/',
  });
  guard.on('error', () => {}).stdin.on('error', () => {});
  const stopped = new Set<number>();

  // A process can fork until it is stopped, so the search repeats until it finds no new one.
  for (let round = 0, found = [-leaderPid]; found.length > 0 && round < MAX_ROUNDS; round += 1) {
    guard.stdin.write(found.map((id) => `${id}\n`).join(''));
    for (const id of found) {
      signal(id, 'SIGSTOP');
      stopped.add(id);
    }
    found = list().filter((pid) => !stopped.has(pid));
  }
  return () => {
    for (const id of [...stopped].reverse()) signal(id, 'SIGCONT');
    guard.stdin.end('done\n');
  };
}
