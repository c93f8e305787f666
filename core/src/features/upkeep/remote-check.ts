import { toErrorData, type RemoteAddress } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { listRoutes, readAddress } from '../../queue/store/handovers.ts';
import { failed, passed, warning, type CheckResult } from './check-result.ts';

const WORST_FIRST: CheckResult['status'][] = ['failed', 'warning', 'ok'];

async function checkRedis(address: RemoteAddress): Promise<CheckResult> {
  const { url } = address;
  const { readRedisSettings } = await import('../remote/redis-settings.ts');
  const { evictionPolicy, keepsLog } = await readRedisSettings(address);
  if (evictionPolicy !== 'noeviction') {
    const message = `Redis at ${url} may drop jobs and results when it is full: its maxmemory-policy is ${evictionPolicy}.`;
    return failed(message, `Set maxmemory-policy to noeviction${keepsLog ? '' : ', and appendonly to yes'}.`);
  }
  if (keepsLog) return passed(`Redis at ${url} evicts nothing, and logs each write.`);
  return warning(
    `Redis at ${url} keeps no log of its writes, so finished jobs may run again after it restarts.`,
    'Set appendonly to yes.',
  );
}

/** Null when no queue is remote. With several servers, returns the worst result. */
export async function checkRemotes(
  context: QueueContext,
  env: NodeJS.ProcessEnv,
): Promise<CheckResult | null> {
  const results = await Promise.all(
    [...new Set(listRoutes(context).map(({ url }) => url))].map((url) =>
      checkRedis(readAddress(context, url, env)).catch((error: unknown): CheckResult => {
        const { message, hint } = toErrorData(error);
        return failed(message, hint);
      }),
    ),
  );
  return results.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status))[0] ?? null;
}
