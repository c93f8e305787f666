import { storeRemoteProgress } from '../../queue/store/handovers.ts';
import { storeOutputAt } from '../../tasks/output/output-pieces.ts';
import type { Message } from './messages.ts';
import type { Handover } from './outbox.ts';
import type { RedisConnection } from './redis-connection.ts';
import type { EndedRun, RouteState } from './route-state.ts';

/** Stores the output that a run has sent since the last call. */
export async function collectOutput(
  routeState: RouteState,
  connection: RedisConnection,
  { token, runId }: Handover,
): Promise<void> {
  await connection.takeOutput(token, (signed) => {
    const chunk = connection.signer.verify('output', signed);
    if (chunk?.token !== token) return routeState.refuse({ code: 'wrong-signature', of: 'output' });
    storeOutputAt(routeState.files, runId, chunk.offset, Buffer.from(chunk.base64, 'base64'));
    routeState.context.catalog.mark('output');
  });
}

/** Settles a page of results, and returns how many it handled. They stay in Redis until the settlement is committed. */
export async function collectResults(routeState: RouteState, connection: RedisConnection): Promise<number> {
  const waiting = await connection.results();
  const endedRuns: EndedRun[] = [];
  const [forged, stale]: [string[], string[]] = [[], []];
  for (const [token, signed] of waiting) {
    const result = connection.signer.verify('result', signed);
    const handover = routeState.outbox.find(token);
    if (result?.token !== token) forged.push(token);
    else if (handover) endedRuns.push({ handover, ending: result.ending, report: result });
    else if (!routeState.outbox.knows(token)) stale.push(token);
  }

  const withOutput = endedRuns.filter(({ ending }) => (ending.outputBytes ?? 0) > 0);
  // Long outputs are fetched eight at a time, or all of them would be in memory at once.
  for (const group of Map.groupBy(withOutput, ({ ending }, index) =>
    (ending.outputBytes ?? 0) > 10_000 ? index >> 3 : -1,
  ).values())
    await Promise.all(group.map(({ handover }) => collectOutput(routeState, connection, handover)));
  routeState.settle(endedRuns);

  if (forged.length > 0) routeState.refuse({ code: 'wrong-signature', of: 'result' }, forged.length);
  if (stale.length > 0) routeState.refuse({ code: 'stale-result' }, stale.length);
  await Promise.all([connection.dropResults(forged), connection.forget(stale)]);
  // Results of another route to this Redis stay there. Counting them would make the relay poll without a pause.
  return endedRuns.length + forged.length + stale.length;
}

/** Reads the heartbeats and records which worker started which run. Returns the tokens in the new heartbeats. */
export async function collectHeartbeats(
  routeState: RouteState,
  connection: RedisConnection,
): Promise<string[]> {
  const { context, outbox, workers } = routeState;
  const valid: Message<'heartbeat'>[] = [];
  const forged: string[] = [];
  for (const [id, signed] of Object.entries(await connection.heartbeats())) {
    const heartbeat = connection.signer.verify('heartbeat', signed);
    if (heartbeat?.id === id) valid.push(heartbeat);
    else forged.push(id);
  }
  if (forged.length > 0) routeState.refuse({ code: 'wrong-signature', of: 'heartbeat' }, forged.length);

  const fresh = workers.update(valid, context.now());
  for (const { heartbeat, before } of fresh) {
    const { name: worker, lastRefusal: message } = heartbeat;
    const refused = heartbeat.refused - (before?.refused ?? 0);
    if (refused > 0) routeState.refuse({ code: 'by-worker', worker, message }, refused);
  }
  const running = fresh.flatMap(({ heartbeat }) =>
    heartbeat.running.map((run) => ({ ...run, worker: heartbeat.name })),
  );
  const started = running.flatMap((run) => {
    const handover = outbox.find(run.token);
    return handover?.worker === null ? [{ ...run, handover }] : [];
  });
  if (started.length > 0)
    context.catalog.transact(() =>
      started.forEach(({ handover, worker, startedAt }) =>
        outbox.markStarted(handover, worker, startedAt - workers.aheadMsOf(worker)),
      ),
    );
  storeRemoteProgress(
    context,
    running.flatMap(({ token, progress }) => {
      const handover = progress && outbox.find(token);
      return handover ? [[handover.runId, progress]] : [];
    }),
  );
  await Promise.all(workers.skews().map((skew) => connection.writeSkew(skew)));
  await connection.dropHeartbeats([...forged, ...workers.expired(context.now())]);
  return running.map(({ token }) => token);
}
