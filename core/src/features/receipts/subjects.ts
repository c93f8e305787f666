import type { WaitReason } from '../../contract/index.ts';
import type { Lock } from '../../queue/gate.ts';

/** Something that jobs wait on. A `run` is one that is paused, and `record` stands for the record as a whole. */
export interface Subject {
  type: 'queue' | 'need' | 'lock' | 'turn' | 'batch' | 'copy' | 'mount' | 'run' | 'record';
  name: string;
}

/** How a subject stands. A queue that nothing holds has `slot`, or `worker`, since only that can then keep a job waiting. */
export interface Hold extends Subject {
  cause: WaitReason | 'unrecorded';
  /** For a lull, the queue's longest wait. For a lock, the workflow that holds it. */
  detail: number | null;
}

export interface WaitSpan extends Pick<Hold, 'cause' | 'detail'> {
  from: number;
  /** Infinity while it lasts. */
  to: number;
}

export const WHOLE_RECORD: Subject = { type: 'record', name: '' };

export const keyOfSubject = ({ type, name }: Subject): string => `${type} ${name}`;

export const subjectOfLock = ({ name, scope }: Pick<Lock, 'name' | 'scope'>): Subject => ({
  type: 'lock',
  name: `${scope} ${name}`,
});
