import { messageOf } from '../../contract/index.ts';
import { platform } from '../current.ts';
import { startHelper, type HelperProcess } from './helper-process.ts';
import type { HelperAnswer, HelperMessage, HelperRequest } from './helper-protocol.ts';
import { HungMountError, setHung } from './hung-mounts.ts';
import { isLengthy, watchListeners } from './operations.ts';
import type { MountEntry } from './walk.ts';

/** A mount counts as hung while one of its calls has been waiting for this long. */
export const HUNG_AFTER_MS = 2000;
const TICK_MS = 250;
const IDLE_MS = 5000;
const MAX_SENT = 16;
/** An answer that took up to this long shows a slow mount, and a later one a mount that had hung. */
const SLOWEST_MS = 10_000;
const SLOW_FOR_MS = 60_000;

interface Call {
  request: HelperRequest;
  patienceMs: number;
  /** Counted in ticks, so that neither a sleeping computer nor a busy process makes a mount look hung. */
  waitedMs: number;
  /** Null once the caller has given up. The call stays, since its return shows that the mount answers again. */
  caller: { resolve: (answer: HelperAnswer | null) => void; reject: (error: Error) => void } | null;
}

const callers = new Map<string, MountCaller>();
let lastId = 0;

/** Sends the calls on one mount to a helper process, which lives while the mount is in use. */
export class MountCaller {
  /** The open folders and watches, which would end with the helper. */
  readonly handles = new Set<number>();
  readonly #mount: MountEntry;
  readonly #helper: HelperProcess;
  readonly #sent = new Map<number, Call>();
  readonly #queued = new Set<Call>();
  readonly #timer = setInterval(() => this.#tick(), TICK_MS);
  #isReady = false;
  #hasEnded = false;
  #idleMs = 0;
  /** Without more patience for a slow mount, every call on it would be given up, and its jobs would never start. */
  #slowness = { answerMs: 0, until: 0 };

  static of(mount: MountEntry): MountCaller {
    const known = callers.get(mount.folder);
    if (known && known.#mount.id === mount.id) return known;
    if (known) known.#end(null);
    const caller = new MountCaller(mount);
    callers.set(mount.folder, caller);
    return caller;
  }

  private constructor(mount: MountEntry) {
    this.#mount = mount;
    const failure = (cause: string): Error =>
      new Error(`The helper process that reads ${mount.folder} failed: ${cause}`);
    try {
      this.#helper = startHelper(
        MAX_SENT + 4,
        (message) => this.#receive(message),
        (cause) => this.#end(failure(cause)),
      );
    } catch (error) {
      clearInterval(this.#timer);
      // The system's own code, such as ENOENT, would be taken for a fact about the path.
      throw failure(messageOf(error));
    }
  }

  /** Resolves with null if the mount was removed or replaced, so that the path must be looked up again. */
  call(request: Omit<HelperRequest, 'id'>, askedMs: number): Promise<HelperAnswer | null> {
    const { answerMs, until } = this.#slowness;
    const patienceMs = Math.max(askedMs, performance.now() < until ? 2 * answerMs : 0);
    return new Promise((resolve, reject) => {
      if (this.#hasEnded) return resolve(null);
      if (this.#silentMs() >= patienceMs) return reject(new HungMountError(this.#mount.folder));
      const caller = { resolve, reject };
      const call = { request: { ...request, id: ++lastId }, patienceMs, waitedMs: 0, caller };
      this.#idleMs = 0;
      this.#queued.add(call);
      this.#send();
      if (Number.isFinite(patienceMs) || this.#silentMs() < HUNG_AFTER_MS) this.#timer.ref();
    });
  }

  #send(): void {
    for (const call of this.#queued) {
      if (this.#sent.size >= MAX_SENT) return;
      this.#queued.delete(call);
      this.#sent.set(call.request.id, call);
      this.#helper.send(call.request);
    }
  }

  #silentMs(): number {
    let longest = 0;
    for (const { request, waitedMs } of this.#sent.values())
      if (!isLengthy(request.operation)) longest = Math.max(longest, waitedMs);
    return longest;
  }

  #receive(message: HelperMessage): void {
    if (this.#hasEnded) return;
    if (message.type === 'ready') this.#isReady = true;
    else if (message.type === 'event') watchListeners.get(message.handle)?.(message.event);
    else {
      const call = this.#sent.get(message.id);
      call?.caller?.resolve(message.answer);
      if (
        call &&
        !isLengthy(call.request.operation) &&
        call.waitedMs >= HUNG_AFTER_MS &&
        call.waitedMs <= SLOWEST_MS
      )
        this.#slowness = { answerMs: call.waitedMs, until: performance.now() + SLOW_FOR_MS };
      this.#sent.delete(message.id);
      this.#send();
      if (this.#sent.size === 0) this.#timer.unref();
      setHung(this.#mount.folder, this.#silentMs() >= HUNG_AFTER_MS);
    }
  }

  #tick(): void {
    if (this.#sent.size === 0) {
      if (this.handles.size === 0 && (this.#idleMs += TICK_MS) >= IDLE_MS) this.#end(null);
      return;
    }
    const { folder, id } = this.#mount;
    // A call can stay stuck for good on a mount that was detached.
    if (platform.readMounts()(folder) !== id) return this.#end(null);
    if (this.#isReady) for (const call of this.#sent.values()) call.waitedMs += TICK_MS;
    const silentMs = this.#silentMs();
    if (silentMs < HUNG_AFTER_MS) return;

    let isAwaited = false;
    for (const call of [...this.#sent.values(), ...this.#queued]) {
      if (call.patienceMs > silentMs) isAwaited ||= Number.isFinite(call.patienceMs);
      else {
        call.caller?.reject(new HungMountError(folder));
        call.caller = null;
        this.#queued.delete(call);
      }
    }
    if (!isAwaited) this.#timer.unref();
    setHung(folder, true);
  }

  #end(failure: Error | null): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    callers.delete(this.#mount.folder);
    clearInterval(this.#timer);
    this.#helper.kill();
    for (const { caller } of [...this.#sent.values(), ...this.#queued]) {
      if (failure) caller?.reject(failure);
      else caller?.resolve(null);
    }
    for (const handle of this.handles) watchListeners.get(handle)?.({ type: 'failed', code: undefined });
    setHung(this.#mount.folder, false);
  }
}
