import type { StoredEnding } from '../../../queue/outcome.ts';
import { isDropped, pieceAt } from '../../../tasks/output/output-pieces.ts';
import { readOutput } from '../../../tasks/output/output-reader.ts';
import type { Clock } from '../../../timers/clock.ts';
import type { Message } from '../messages.ts';
import type { Post } from './post.ts';
import type { Workshop } from './workshop.ts';

const SHARE_EVERY_MS = 250;

/** Why a worker ends a command, as the ending that it then reports. */
const STOPS = {
  lockLost: { type: 'lost', reason: 'Its worker lost its lock, and ended it' },
  outOfTouch: { type: 'lost', reason: 'Its worker could not reach Redis, and ended it' },
  handedBack: { type: 'interrupted', reason: 'Its worker was stopped, and handed it back' },
} as const satisfies Record<string, StoredEnding>;

/** One job on a worker, from its start until its result is in Redis. */
export class RemoteRun {
  readonly token: string;
  readonly startedAt: number;
  /** When the job was last known to be this worker's. */
  confirmedAt: number;
  readonly done: Promise<StoredEnding>;
  readonly #parts: { workshop: Workshop; post: Post; clock: Clock; worker: string };
  readonly #abort = new AbortController();
  #stop: keyof typeof STOPS | null = null;
  #sentOffsets: number[] = [];
  #nextOffset = 0;
  #sentCarry: string | undefined;

  constructor(
    job: Message<'job'>,
    confirmedAt: number,
    parts: { workshop: Workshop; post: Post; clock: Clock; worker: string },
  ) {
    this.token = job.token;
    this.startedAt = parts.clock.now();
    this.confirmedAt = confirmedAt;
    this.#parts = parts;
    this.#sentCarry = job.carry ?? undefined;
    this.done = this.#run(job);
  }

  /** The first cause given stands. */
  stop(cause: keyof typeof STOPS): void {
    this.#stop ??= cause;
    this.#abort.abort('interrupted');
  }

  async #run(job: Message<'job'>): Promise<StoredEnding> {
    const { workshop, post, clock, worker } = this.#parts;
    const started = workshop.start(job, this.#abort.signal);
    const ended = started.ending.then((ending) => ({ ending, endedAt: clock.now() }));
    let outcome: Awaited<typeof ended> | null;
    do {
      const { promise: tick, resolve } = Promise.withResolvers<null>();
      const cancel = clock.after(SHARE_EVERY_MS, () => resolve(null));
      outcome = await Promise.race([ended, tick]).finally(cancel);
      // What Redis refuses now is sent the next time, and a result does not wait for it.
      await this.#share(started.number, outcome !== null).catch(() => {});
    } while (!outcome);

    const stopped = outcome.ending.type === 'interrupted' && this.#stop;
    const ending = stopped ? { ...outcome.ending, ...STOPS[stopped] } : outcome.ending;
    await post.sendResult({
      token: this.token,
      worker,
      startedAt: this.startedAt,
      endedAt: outcome.endedAt,
      ending,
    });
    workshop.forget(started.number);
    return ending;
  }

  async #share(number: number, ended: boolean): Promise<void> {
    const { workshop, post } = this.#parts;
    const carry = ended ? undefined : workshop.readCarry(number);
    if (carry !== undefined && carry !== this.#sentCarry) await post.sendCarry({ token: this.token, carry });
    this.#sentCarry = carry ?? this.#sentCarry;

    // A command that writes without end must not keep this from seeing that it has been ended.
    for (let chunks = 0; ended || chunks < 50; chunks += 1) {
      const slice = readOutput(workshop.files, number, this.#nextOffset, true, 'base64');
      const offset = this.#nextOffset + slice.cutBytes;
      const bytes = Buffer.from(slice.text, 'base64').subarray(0, pieceAt(offset).end - offset);
      if (bytes.length === 0) return;
      // While the engine is away, Redis holds no more of a run's output than the engine would keep.
      const dropped = this.#sentOffsets.filter((sent) => isDropped(sent, offset));
      await post.sendOutput({ token: this.token, offset, base64: bytes.toString('base64') }, dropped);
      if (dropped.length > 0)
        this.#sentOffsets = this.#sentOffsets.filter((sent) => !isDropped(sent, offset));
      this.#sentOffsets.push(offset);
      this.#nextOffset = offset + bytes.length;
    }
  }
}
