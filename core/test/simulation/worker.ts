import type { SeedRequest } from './pool.ts';
import { simulate } from './run-seed.ts';

process.on('message', ({ seed, folder, withLines }: SeedRequest) => {
  void simulate(seed, folder, withLines).then((result) => process.send?.(result));
});
