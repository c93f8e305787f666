import type { WaitTarget } from '../../contract/index.ts';

declare module '../context.ts' {
  interface Wait {
    on?: WaitTarget;
  }
  interface AwaitedPass {
    batchId: number;
    begunBy: number | null;
    outcome: 'succeeded' | 'failed' | 'cancelled' | null;
  }
  interface Policy {
    findAwaitedPass?(batch: string, jobId: number): AwaitedPass;
    batchHeldOpenBy?(jobId: number): number | undefined;
  }
}
