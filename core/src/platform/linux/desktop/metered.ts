import { Bus, busObject } from './bus.ts';

const NETWORK_MANAGER = busObject('org.freedesktop.NetworkManager');
/** By NMMetered: unknown, yes, no, and NetworkManager's guesses of yes and no. */
const METERED = [null, true, false, true, false];

/** Whether NetworkManager's primary connection is metered. */
export async function readMetered(env: NodeJS.ProcessEnv): Promise<boolean | null> {
  const bus = await Bus.system(env);
  const metered = await bus?.property<number>(NETWORK_MANAGER, 'Metered').catch(() => null);
  bus?.close();
  return METERED[metered ?? 0] ?? null;
}
