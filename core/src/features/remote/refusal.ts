/** Why a message from Redis was ignored. A worker reports its own refusals only as text, in its heartbeat. */
export type Refusal =
  | { code: 'wrong-signature'; of: keyof typeof SUBJECTS }
  | { code: 'stale-result' }
  | { code: 'by-worker'; worker: string; message: string | null };

const SUBJECTS = { output: 'Output', result: 'A result', heartbeat: "A worker's heartbeat" };

export function describeRefusal(refusal: Refusal): string {
  switch (refusal.code) {
    case 'wrong-signature':
      return `${SUBJECTS[refusal.of]} with a wrong signature was refused. It is forged, or its worker has another key.`;
    case 'stale-result':
      return 'A result for a run that is over was refused. It came late, or was replayed.';
    case 'by-worker':
      return `Worker ${refusal.worker}: ${refusal.message}`;
  }
}
