import type { Sandbox } from './sandbox.ts';

/**
 * What exempts root from the kernel's limits is its capabilities, so a test drops those. Another account might not be
 * able to read the checkout.
 */
export const UNPRIVILEGED =
  process.getuid?.() === 0
    ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all', '--securebits=+noroot']
    : [];

export function withoutPrivileges(sandbox: Sandbox): Sandbox {
  sandbox.wrapper = UNPRIVILEGED;
  return sandbox;
}
