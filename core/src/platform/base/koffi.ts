import { createRequire } from 'node:module';
import type Koffi from 'koffi';

/** Loads koffi when it is first needed. It throws where koffi has no binary. */
export function loadKoffi(): typeof Koffi {
  return createRequire(import.meta.url)('koffi') as typeof Koffi;
}
