import type { Order } from './pool.ts';
import { simulate } from './story.ts';

process.on('message', ({ seed, folder, withLines }: Order) => {
  void simulate(seed, folder, withLines).then((result) => process.send?.(result));
});
