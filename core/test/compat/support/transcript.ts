import { toLines, type Json, type Rig } from './rig.ts';

/** What a scenario observed, by name. */
export type Observations = Record<string, unknown>;

export class Transcript {
  readonly observations: Observations = {};
  readonly #rig: Rig;

  constructor(rig: Rig) {
    this.#rig = rig;
  }

  note(label: string, value: unknown): void {
    const name = this.#rig.neutralize(label);
    let key = name;
    for (let nth = 2; key in this.observations; nth += 1) key = `${name} (${nth})`;
    this.observations[key] = this.#rig.neutralize(value);
  }

  /** Runs one command on each line with --json, and notes its exit code and what `pick` takes of its JSON. */
  async commands(script: string, pick = (json: Json): unknown => json): Promise<void> {
    const lines = toLines(script);
    const results = await this.#rig.runMany(lines.map((line) => `--json ${line}`));
    for (const [index, { code, stdout, stderr }] of results.entries()) {
      const json = stdout === '' ? null : pick(JSON.parse(stdout));
      this.note(`lull ${lines[index]}`, { code, json, ...(code > 1 && { message: stderr }) });
    }
  }

  /** Calls a method, notes its error or what `pick` takes of its result, and returns the result. */
  async call(method: string, input: object = {}, pick = (value: Json): unknown => value): Promise<Json> {
    const { value, error } = await this.#rig.reply(method, input);
    this.note(`${method} ${JSON.stringify(input)}`, error ? { error } : { value: pick(value) });
    return value;
  }
}
