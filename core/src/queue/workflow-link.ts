export interface EndedJob {
  jobId: number;
  workflowId: number;
  state: 'succeeded' | 'failed' | 'cancelled';
  reason: string | null;
  /** JSON text. */
  result: string | null;
}

/** What the queue needs of the workflows that some of its jobs belong to. */
export interface WorkflowLink {
  /** Called in the transaction that ends the job, so the step it unlocks shares that commit. */
  jobEnded: (job: EndedJob) => void;
  /** The results of the steps that have succeeded, as JSON text by step name. */
  results: (workflowId: number) => Map<string, string>;
}

/** Joined as text, since parsing would round a 64-bit id. */
export function joinResults(results: ReadonlyMap<string, string>): string {
  return `{${[...results].map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(',')}}`;
}
