import type { SeedRequest } from './pool.ts';
import { replaceModules } from './user/replaced-modules.ts';

// A module can only be replaced before it is loaded, so the engine is imported afterwards.
replaceModules();
const loaded = import('./run-seed.ts');

process.on('message', ({ seed, folder, withLines }: SeedRequest) => {
  void loaded
    .then(({ simulate }) => simulate(seed, folder, withLines))
    .then((result) => process.send?.(result));
});
