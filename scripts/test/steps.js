import { reportFailure } from '../launcher/messages.js';

/** The steps of one run. A failed step does not stop the run, so that one run shows every failure. */
export class Steps {
  /** @type {{ name: string, outcome: 'ok' | 'FAILED' | 'not run' }[]} */
  #outcomes = [];

  /**
   * Runs a step and records its outcome. Returns its result, or false if it failed or was not run.
   *
   * @template T
   * @param {string} name
   * @param {false | (() => T | Promise<T>)} work False when an earlier failure rules the step out.
   * @returns {Promise<T | false>}
   */
  async run(name, work) {
    /** @type {T | false} */
    let result = false;
    try {
      if (work) result = await work();
    } catch (error) {
      reportFailure(error);
    }
    this.#outcomes.push({ name, outcome: !work ? 'not run' : result === false ? 'FAILED' : 'ok' });
    return result;
  }

  allOk() {
    return this.#outcomes.every(({ outcome }) => outcome === 'ok');
  }

  /** Prints each outcome, and sets the exit code to 1 unless all are ok. */
  report() {
    console.log(
      `\n${this.#outcomes.map(({ name, outcome }) => `${outcome.padEnd(8)} ${name}`).join('\n')}\n`,
    );
    if (!this.allOk()) process.exitCode = 1;
  }
}
