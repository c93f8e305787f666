import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PEERS } from '../../scripts/checkout.js';

/** Loads a package that `npm run bench` has installed apart from the project's own. */
export function importPeer(name) {
  return import(pathToFileURL(createRequire(join(PEERS, 'package.json')).resolve(name)).href);
}
