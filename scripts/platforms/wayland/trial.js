import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { end, waitFor } from './session.js';

/** @import { Desktop } from './desktops.js' */
/** @import { Job, Lull } from './lull.js' */
/** @import { Session } from './session.js' */

export const IDLE_AFTER_MS = 2000;
const STOP_WITHIN_MS = 1000;
// Wayland shows an inhibitor only by a notification that fails to fire.
const INHIBITED_WITHIN_MS = 5000;
const INPUT_EVERY_MS = 250;
// Long enough for work to start, if it were going to.
const HELD_FOR_MS = IDLE_AFTER_MS + 1500;
// Three clocks are compared, and the X server's moves in steps.
const CLOCK_ERROR_MS = 50;
const TRIES = 4;

/** What a user does at one desktop, and what Lull must do about it. Each step throws if it does not. */
export class Trial {
  #session;
  #lull;
  desktop;
  /** @type {Job | null} The one that runs in the lull that each step ends in. */
  #job = null;

  /**
   * @param {Session} session
   * @param {Lull} lull
   * @param {Desktop} desktop
   */
  constructor(session, lull, desktop) {
    this.#session = session;
    this.#lull = lull;
    this.desktop = desktop;
  }

  /** Adds a job during steady input. It must wait, and start once the input has ended. */
  async workThenLeave() {
    for (let tries = 1; ; tries += 1) {
      const { job, lastInputAt, longestGapMs } = await this.#addDuringInput();
      const started = await waitFor('idle work to start in a lull', () => job.started);
      const afterMs = started.at - lastInputAt;
      if (afterMs >= IDLE_AFTER_MS - CLOCK_ERROR_MS) return;
      if (longestGapMs < IDLE_AFTER_MS)
        throw new Error(
          `Idle work started ${afterMs < 0 ? 'during input' : `only ${afterMs} ms after input`}.`,
        );
      if (tries === TRIES) throw new Error('This machine is too busy to give steady input.');
    }
  }

  /** Returns the milliseconds from before one input is sent until the job is paused. */
  async comeBack() {
    const job = await this.#runningJob();
    const sentAt = Date.now();
    const paused = waitFor('idle work to pause at input', () => (job.isPaused ? Date.now() : 0), 5);
    const [pausedAt] = await Promise.all([paused, this.desktop.input()]);
    const afterMs = pausedAt - sentAt;
    if (afterMs > STOP_WITHIN_MS) throw new Error(`Idle work paused only ${afterMs} ms after input.`);
    return afterMs;
  }

  /** An inhibitor that begins in a lull, with no input, must pause the job until it has been over for a full wait. */
  async watchFilm() {
    const job = await this.#runningJob();
    const endFilm = await this.desktop.inhibit();
    const beganAt = Date.now();
    await waitFor('an inhibitor to pause idle work', () => job.isPaused);
    const afterMs = Date.now() - beganAt;
    if (afterMs > INHIBITED_WITHIN_MS)
      throw new Error(`An inhibitor paused idle work only after ${afterMs} ms.`);
    for (const until = Date.now() + HELD_FOR_MS; Date.now() < until; await sleep(10))
      if (!job.isPaused) throw new Error('Idle work went on under an inhibitor.');

    const endedAt = Date.now();
    await endFilm();
    await this.#runningJob();
    if (Date.now() - endedAt < IDLE_AFTER_MS - CLOCK_ERROR_MS)
      throw new Error('The time under an inhibitor counted as time away.');
    return afterMs;
  }

  /**
   * Runs `step` beside two busy loops for each core.
   *
   * @template Value
   * @param {() => Promise<Value>} step
   */
  async underLoad(step) {
    const loops = Array.from({ length: 2 * availableParallelism() }, () =>
      this.#session.start('load', ['sh', '-c', 'while kill -0 $PPID; do :; done']),
    );
    return step().finally(() => Promise.all(loops.map(end)));
  }

  async #runningJob() {
    const job = this.#job;
    if (!job) throw new Error('No job was added.');
    await waitFor('idle work to go on in a lull', () => !job.isPaused);
    return job;
  }

  async #addDuringInput() {
    let [lastInputAt, longestGapMs, until] = [Date.now(), 0, Infinity];
    await this.desktop.input();
    const typing = async () => {
      while (Date.now() < until) {
        await sleep(INPUT_EVERY_MS);
        const sentAt = Date.now();
        await this.desktop.input();
        [lastInputAt, longestGapMs] = [sentAt, Math.max(longestGapMs, Date.now() - lastInputAt)];
      }
    };
    const adding = async () => {
      if (this.#job) await this.#lull.call('cancel', String(this.#job.id));
      return (this.#job = await this.#lull.addJob());
    };
    const [job] = await Promise.all([adding().finally(() => (until = Date.now() + HELD_FOR_MS)), typing()]);
    return { job, lastInputAt, longestGapMs };
  }
}
