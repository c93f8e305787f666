import { toErrorData, type RemoteAddress } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { listRoutes, readAddress } from '../../queue/store/handovers.ts';
import { failed, fine, warning, type Finding } from './finding.ts';

const WORST_FIRST: Finding['status'][] = ['failed', 'warning', 'ok'];

async function checkRedis(address: RemoteAddress): Promise<Finding> {
  const { url } = address;
  const { readRedisSettings } = await import('../remote/redis-settings.ts');
  const { evictionPolicy, keepsLog } = await readRedisSettings(address);
  if (evictionPolicy !== 'noeviction') {
    const message = `Redis at ${url} may drop jobs and results when it is full: its maxmemory-policy is ${evictionPolicy}.`;
    return failed(message, `Set maxmemory-policy to noeviction${keepsLog ? '' : ', and appendonly to yes'}.`);
  }
  if (keepsLog) return fine(`Redis at ${url} evicts nothing, and logs each write.`);
  return warning(
    `Redis at ${url} keeps no log of its writes, so after its restart finished jobs may run again.`,
    'Set appendonly to yes.',
  );
}

/** Null when no queue is remote. Of several servers, the worst is reported. */
export async function checkRemotes(context: QueueContext, env: NodeJS.ProcessEnv): Promise<Finding | null> {
  const findings = await Promise.all(
    [...new Set(listRoutes(context).map(({ url }) => url))].map((url) =>
      checkRedis(readAddress(context, url, env)).catch((error: unknown): Finding => {
        const { message, hint } = toErrorData(error);
        return { status: 'failed', message, hint };
      }),
    ),
  );
  return findings.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status))[0] ?? null;
}
