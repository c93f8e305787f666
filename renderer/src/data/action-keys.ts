import { MINUTE, tryOr } from '@lull/core/internal/contract';
import type { Input, Method } from '@lull/core/internal/contract';

const STORAGE_KEY = 'unanswered actions';

/** After this long, the same action is taken to be meant anew. */
const KEPT_MS = 10 * MINUTE;

/** These add work each time. Any other action sets a state, which a later action may have changed again. */
const ADDS_WORK: readonly Method[] = [
  'jobs.add',
  'jobs.copy',
  'schedules.run',
  'workflows.start',
  'workflows.signal',
  'batches.try',
  'backups.create',
];

const addsWork = (method: Method, input: unknown): boolean =>
  ADDS_WORK.includes(method) ||
  (method === 'schedules.bulk' && (input as Input<'schedules.bulk'>).action === 'run');

interface Unanswered {
  method: Method;
  addsWork: boolean;
  /** The input itself may hold a password. */
  inputHash: number;
  key: string;
  at: number;
}

/** FNV-1a. Two inputs with one hash do no harm, because the engine refuses a key that comes with other input. */
function hash(text: string): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at += 1) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum;
}

/**
 * Gives each action its idempotency key. An action keeps its key until it is answered, also over a reload, so that
 * pressing again after a lost reply does not do it twice.
 */
export class ActionKeys {
  readonly #storage: () => Pick<Storage, 'getItem' | 'setItem'>;
  #unanswered: Unanswered[];

  /** `storage` throws in a browser that blocks site data. */
  constructor(storage: () => Pick<Storage, 'getItem' | 'setItem'>) {
    this.#storage = storage;
    this.#unanswered = tryOr(() => JSON.parse(storage().getItem(STORAGE_KEY) ?? '[]') as Unanswered[], []);
  }

  take(method: Method, input: unknown, now: number): string {
    const inputHash = hash(JSON.stringify(input));
    const recent = this.#unanswered.filter(({ at }) => now - at < KEPT_MS);
    const earlier = recent.find((each) => each.method === method && each.inputHash === inputHash);
    const key = earlier?.key ?? crypto.randomUUID();
    this.#save([
      ...recent.filter((each) => each !== earlier),
      { method, addsWork: addsWork(method, input), inputHash, key, at: now },
    ]);
    return key;
  }

  /** Without this, Pause after a lost Pause and a Resume would count as a repeat, and do nothing. */
  markAnswered(key: string): void {
    this.#save(this.#unanswered.filter((each) => each.key !== key && each.addsWork));
  }

  #save(unanswered: Unanswered[]): void {
    this.#unanswered = unanswered;
    tryOr(() => this.#storage().setItem(STORAGE_KEY, JSON.stringify(unanswered)), undefined);
  }
}
