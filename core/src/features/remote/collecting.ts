import { storeOutputAt } from '../../tasks/output/output-pieces.ts';
import type { Desk, Verdict } from './desk.ts';
import type { Line } from './line.ts';
import type { Handover } from './outbox.ts';

const WRONG_KEY = 'It is forged, or its worker has another key.';

/** Stores what a run has written since the last time. */
export async function collectOutput(desk: Desk, line: Line, { token, runId }: Handover): Promise<void> {
  await line.takeOutput(token, (sealed) => {
    const chunk = line.seal.open('output', sealed);
    if (chunk?.token !== token) return desk.refuse(`Output with a wrong signature was refused. ${WRONG_KEY}`);
    storeOutputAt(desk.files, runId, chunk.offset, Buffer.from(chunk.base64, 'base64'));
    desk.context.catalog.mark('output');
  });
}

/** Settles some of the results that wait, and says how many it dealt with. They stay in Redis until that is committed. */
export async function collectResults(desk: Desk, line: Line): Promise<number> {
  const waiting = await line.results();
  const verdicts: Verdict[] = [];
  const [forged, stale]: [string[], string[]] = [[], []];
  for (const [token, sealed] of waiting) {
    const result = line.seal.open('result', sealed);
    const handover = desk.outbox.find(token);
    if (result?.token !== token) forged.push(token);
    else if (handover) verdicts.push({ handover, ending: result.ending, ran: result });
    else if (!desk.outbox.knows(token)) stale.push(token);
  }

  const talkative = verdicts.filter(({ ending }) => (ending.outputBytes ?? 0) > 0);
  // Long logs are taken a few at a time, or all of them would be in memory at once.
  for (const group of Map.groupBy(talkative, ({ ending }, index) =>
    (ending.outputBytes ?? 0) > 10_000 ? index >> 3 : -1,
  ).values())
    await Promise.all(group.map(({ handover }) => collectOutput(desk, line, handover)));
  desk.settle(verdicts);

  if (forged.length > 0)
    desk.refuse(`A result with a wrong signature was refused. ${WRONG_KEY}`, forged.length);
  if (stale.length > 0)
    desk.refuse('A result for a run that is over was refused. It came late, or was replayed.', stale.length);
  await Promise.all([line.dropResults(forged), line.forget(stale)]);
  // Those of another route to this Redis stay, and counting them would have the bridge spin.
  return verdicts.length + forged.length + stale.length;
}

/** Reads the heartbeats, notes who has started what, and answers with the tokens of which there is a new sign. */
export async function collectHeartbeats(desk: Desk, line: Line): Promise<string[]> {
  const { context, outbox, roster } = desk;
  const opened = Object.entries(await line.heartbeats()).map(([id, sealed]) => ({
    id,
    heartbeat: line.seal.open('heartbeat', sealed),
  }));
  const forged = opened.filter(({ id, heartbeat }) => heartbeat?.id !== id);
  if (forged.length > 0)
    desk.refuse(`A worker's heartbeat with a wrong signature was refused. ${WRONG_KEY}`, forged.length);

  const news = roster.update(
    opened.flatMap(({ id, heartbeat }) => (heartbeat?.id === id ? [heartbeat] : [])),
    context.now(),
  );
  for (const { heartbeat, before } of news) {
    const refused = heartbeat.refused - (before?.refused ?? 0);
    if (refused > 0) desk.refuse(`Worker ${heartbeat.name}: ${heartbeat.lastRefusal}`, refused);
  }
  const running = news.flatMap(({ heartbeat }) =>
    heartbeat.running.map((run) => ({ ...run, worker: heartbeat.name })),
  );
  const started = running.flatMap((run) => {
    const handover = outbox.find(run.token);
    return handover?.worker === null ? [{ ...run, handover }] : [];
  });
  if (started.length > 0)
    context.catalog.transact(() =>
      started.forEach(({ handover, worker, startedAt }) => outbox.markStarted(handover, worker, startedAt)),
    );
  await line.dropHeartbeats([...forged.map(({ id }) => id), ...roster.longGone(context.now())]);
  return running.map(({ token }) => token);
}
