import { parsePayload, type JobDetail } from '../../contract/index.ts';
import { findResultPath } from './result-path.ts';

/** The queue knows nothing of payloads, and leaves `outPath` null. */
export function withResultPath(job: JobDetail): JobDetail {
  const payload = parsePayload(job);
  return { ...job, outPath: (payload && findResultPath(payload)) ?? null };
}
