import { dirname } from 'node:path';
import { argumentsOf, type RequestPayload } from '../../contract/index.ts';
import type { JobRun } from '../../queue/handlers.ts';
import type { Ending, StoredEnding } from '../../queue/outcome.ts';
import type { Clock } from '../../timers/clock.ts';
import { resolveExpectations } from '../command/resolve-expectations.ts';
import { Judge, type RunCheck } from '../expect/judge.ts';
import { awaitFlush } from '../flush/await-flush.ts';
import { Flusher } from '../flush/flusher.ts';
import { STOPPED_BEFORE_START } from '../keeper-client/protocol.ts';
import { findResultPath } from '../staging/result-path.ts';
import type { StagedResult } from '../staging/staged-result.ts';
import { isSafeMethod } from './response-outcome.ts';

interface JudgedRequest {
  clock: Clock;
  secrets: string[];
  runCheck: RunCheck;
  /** Set if the response is saved: the steps of that, and its temporary file. */
  saved?: { result: StagedResult; file: string } | undefined;
  /** Sends the request, and passes on each chunk of the response's body. */
  send: (onBody?: (chunk: Buffer) => void) => Promise<Ending>;
}

/** Sends a request, judges it by its expectations, and flushes its result and the paths that its server was to write. */
export async function judgeRequest(
  { payload, signal }: JobRun<RequestPayload>,
  { clock, secrets, runCheck, saved, send }: JudgedRequest,
): Promise<Ending> {
  if (!payload.expect?.length && !saved) return send();
  const refusal = await saved?.result.begin();
  if (refusal) return { ...refusal, carry: undefined } as Ending;
  const expectations = resolveExpectations(payload, findResultPath(payload));
  const judge = new Judge(expectations, secrets, clock);
  await judge.begin(signal);
  if (signal.aborted) return STOPPED_BEFORE_START;
  const paths = [...argumentsOf(expectations, 'fresh'), ...(saved ? [dirname(saved.file)] : [])];
  const flush = paths.length > 0 && new Flusher(clock).prepare({ paths, needs: [], files: [] });

  const answered = await send((chunk) => judge.see(chunk));
  let ending: StoredEnding = await judge.judge(
    (await saved?.result.check(answered)) ?? answered,
    runCheck,
    signal,
  );
  if (flush && ending.type === 'done')
    ending = await awaitFlush(ending, flush, { clock, signal, onWait: () => {} });
  // The server has acted on it, so the job's on-crash rule decides whether to send it again.
  if (ending.type === 'interrupted' && !isSafeMethod(payload.method))
    ending = { ...ending, type: 'lost', reason: ending.reason ?? '' };
  return { ...ending, carry: undefined } as Ending;
}
