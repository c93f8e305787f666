import { defaults } from '../base/defaults.ts';
import { readKernelFile } from './kernel-file.ts';

/** Looks for a default route. */
export function hasNetwork(): boolean {
  const routes = readKernelFile('/proc/net/route');
  if (!routes) return defaults.hasNetwork();
  return (
    /^\S+\s+0{8}\s/m.test(routes) || /^0{32} 00 .* (?!lo$)\S+$/m.test(readKernelFile('/proc/net/ipv6_route'))
  );
}
