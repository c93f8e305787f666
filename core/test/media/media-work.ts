import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch, BatchSpec, Call, JobDetail } from '../../src/contract/index.ts';
import { CONVERSIONS, type Conversion } from './media-folder.ts';
import { isWhole, type Reference } from './references.ts';

/** Each is named after its starter, and so is its queue. */
export const BATCHES = Object.keys(CONVERSIONS) as Conversion[];

export interface MediaPlace {
  folder: string;
  /** The commands' `TMPDIR`. */
  temporary: string;
  scratch: string;
  references: Reference[];
}

const listEntries = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((rel) => join(folder, rel));

/** The same command, writing straight to the result's path. */
function withoutStaging({ out = '', command, ...job }: BatchSpec['job']): BatchSpec['job'] {
  const direct = String(command).replace('3<>', '3>').replace('{out}', `./${out}`);
  return { ...job, command: `mkdir -p ./${out.split('/', 1).join('')}/{reldir} && ${direct}` };
}

/** Two batches that convert a folder of media, and the checks of what they leave in it. */
export class MediaWork {
  readonly faults = new Set<string>();
  readonly #place: MediaPlace;
  readonly #call: Call;
  /** The results that have been seen, with their stamps then. */
  readonly #seen = new Map<string, string>();
  /** The jobs whose command was killed, which is the only cause besides a lost run for a sound file to fail. */
  readonly killedJobs = new Set<number>();
  looks = 0;
  resultsChecked = 0;

  constructor(place: MediaPlace, call: Call) {
    this.#place = place;
    this.#call = call;
  }

  /** Begins a pass of each batch, which takes the files that are not done, or with `again` all of them. */
  async startPasses({ again = false, isStaged = true } = {}): Promise<void> {
    const { folder, temporary } = this.#place;
    for (const { id, spec } of await this.#call('batches.starters', {})) {
      if (!Object.hasOwn(CONVERSIONS, id)) continue;
      const job = {
        ...(isStaged ? spec.job : withoutStaging(spec.job)),
        queue: id,
        env: { TMPDIR: temporary },
      };
      let batch: Batch = await this.#call('batches.start', { ...spec, name: id, folder, again, job });
      while (batch.state === 'scanning') batch = await this.#call('batches.scan', { name: id });
    }
  }

  async isAtRest(): Promise<boolean> {
    for (const name of BATCHES) {
      const { counts } = await this.#call('batches.get', { name });
      if (counts.pending + counts.running > 0) return false;
    }
    return true;
  }

  /** Whenever it is looked at, a result is whole or absent, and one that was there has not gone. */
  look(when: string): void {
    const { folder, references, scratch } = this.#place;
    this.looks += 1;
    for (const reference of references) {
      const { result } = reference;
      const stats = statSync(join(folder, result), { throwIfNoEntry: false });
      if (!stats) {
        if (this.#seen.delete(result)) this.#report(result, `had gone ${when}`);
        continue;
      }
      const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
      if (this.#seen.get(result) === stamp) continue;
      this.#seen.set(result, stamp);
      this.resultsChecked += 1;
      if (isWhole(reference, readFileSync(join(folder, result)), scratch)) continue;
      this.#report(result, `${reference.isCorrupt ? 'was made of a corrupt file' : 'was not whole'} ${when}`);
    }
  }

  hasResult(result: string): boolean {
    return this.#seen.has(result);
  }

  /** The files and folders that are no input, no result, and not on the way to one. */
  listTemporaryFiles(): string[] {
    const { folder, temporary, references } = this.#place;
    const known = references
      .flatMap(({ rel, result }) => [rel, result])
      .map((rel) => `${join(folder, rel)}/`);
    const isKnown = (path: string): boolean => known.some((each) => each.startsWith(`${path}/`));
    return [...listEntries(folder).filter((path) => !isKnown(path)), ...listEntries(temporary)];
  }

  /** Each file with its present job. */
  async listJobs(): Promise<{ reference: Reference; job: JobDetail | undefined }[]> {
    const jobs = new Map<string | null, JobDetail>();
    for (const batch of BATCHES) {
      for (const { id } of (await this.#call('jobs.list', { batch, current: true })).items) {
        const job = await this.#call('jobs.get', { id });
        jobs.set(job.subject, job);
      }
    }
    const { folder, references } = this.#place;
    return references.map((reference) => ({ reference, job: jobs.get(join(folder, reference.rel)) }));
  }

  /** With nothing left to run. Returns how each file is that is not yet done, or if it is corrupt, failed. */
  async auditAtRest(): Promise<string[]> {
    const jobs = await this.listJobs();
    this.#seen.forEach((_, result) => this.#seen.set(result, 'to be checked again'));
    this.look('at rest');
    for (const path of this.listTemporaryFiles()) this.#report(path, 'was left behind');
    return jobs.flatMap(({ reference: { rel, result, isCorrupt }, job }) => {
      if (job?.state === 'succeeded' && isCorrupt) this.#report(rel, 'is corrupt, and succeeded');
      else if (job?.state === 'succeeded' && !this.hasResult(result))
        this.#report(rel, 'succeeded, and has no result');
      const hasCause = job && (this.killedJobs.has(job.id) || job.runs.at(-1)?.outcome === 'lost');
      if (job?.state === 'failed' && !isCorrupt && !hasCause) this.#report(rel, `failed: ${job.reason}`);
      if (job?.state === (isCorrupt ? 'failed' : 'succeeded')) return [];
      return [`${JSON.stringify(rel)} is ${job ? `${job.state} (${job.reason})` : 'not listed'}`];
    });
  }

  /** Deletes these results, as a user might. */
  removeResults(isChosen: () => boolean): void {
    for (const { result } of this.#place.references.filter(isChosen)) {
      rmSync(join(this.#place.folder, result), { force: true });
      this.#seen.delete(result);
    }
  }

  #report(path: string, fault: string): void {
    this.faults.add(`${JSON.stringify(path)} ${fault}`);
  }
}
