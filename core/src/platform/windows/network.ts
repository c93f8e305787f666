import { tryOr } from '../../contract/index.ts';
import { declare } from './win32.ts';

const GetConnectivityHint = declare<[Buffer]>('iphlpapi', 'uint32 GetNetworkConnectivityHint(void *)');

const HINT = { size: 12, cost: 4 };
/** By NL_NETWORK_CONNECTIVITY_COST_HINT: unknown, unrestricted, a fixed allowance, paid by the byte. */
const IS_METERED = [null, false, true, true];

export function parseConnectivityHint(hint: Buffer): boolean | null {
  return IS_METERED[hint.readUInt32LE(HINT.cost)] ?? null;
}

export async function readMetered(): Promise<boolean | null> {
  const hint = Buffer.alloc(HINT.size);
  // Windows has this function from Windows 10 version 2004 on.
  return tryOr(() => (GetConnectivityHint(hint) === 0 ? parseConnectivityHint(hint) : null), null);
}
