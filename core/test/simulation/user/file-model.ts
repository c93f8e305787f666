import { pathOf, type UserFile } from './disk.ts';
import type { BatchRecord, FileVersion, JobRecord } from './records.ts';
import type { UserSimulation } from './user-simulation.ts';

export const GLOBS = ['*.txt'];
export const EXCLUDES = ['drafts'];

/** What `GLOBS` and `EXCLUDES` mean by the manual: any depth and any case, but no dot file. */
export const isWanted = ({ rel }: { rel: string }): boolean =>
  rel.toLowerCase().endsWith('.txt') &&
  !rel.split('/').some((name) => name === 'drafts' || name.startsWith('.'));

export const versionOf = ({ id, version, rel }: UserFile): FileVersion => ({ fileId: id, version, rel });

/** Follows the work on batches' files. */
export class FileModel {
  readonly #simulation: UserSimulation;
  /** The tags that have really been run to success on each `batch/file/version`. A restore does not undo that. */
  readonly #done = new Map<string, string[]>();

  constructor(simulation: UserSimulation) {
    this.#simulation = simulation;
  }

  doneWith(batchId: number | null, { fileId, version }: FileVersion): string[] {
    return this.#done.get(`${batchId}/${fileId}/${version}`) ?? [];
  }

  /** Returns whether the file is there. */
  started(job: JobRecord, path: string, running: JobRecord[]): boolean {
    const { trace, disk } = this.#simulation;
    const [file, batch, run] = [disk.fileAt(path), this.#batchOf(job), job.lastRun];
    if (!file || !run) return false;
    trace.count('files run');
    run.file = { ...versionOf(file), path: pathOf(file) };
    if (!isWanted(file)) trace.fail('a batch takes the right files, once', `Job ${job.id} does ${file.rel}.`);
    if (!batch) return true;

    const twin = running.find((other) => other.sourceId === batch.id && other.lastRun?.file?.path === path);
    if (twin)
      trace.fail('no file runs twice at once', `Jobs ${twin.id} and ${job.id} both work on ${file.rel}.`);
    if (this.#isRepeat(batch, run.file, run.tag) && (batch.repeats.get(file.id) ?? 0) <= 0)
      trace.fail(
        'a batch takes the right files, once',
        `Job ${job.id} does ${file.rel} again, though it has not changed and the user has not asked for that.`,
      );
    return true;
  }

  succeeded({ sourceId, lastRun }: JobRecord): void {
    if (!lastRun?.file) return;
    const { file, tag } = lastRun;
    const now = this.#simulation.disk.fileAt(file.path);
    // A command may write to its own file, so the engine must take a change during the run for the command's.
    for (const version of [file.version, now?.version ?? file.version]) {
      file.version = version;
      this.#done.set(`${sourceId}/${file.fileId}/${version}`, [...this.doneWith(sourceId, file), tag]);
    }
    if (!now) file.path = '';
  }

  storedAsDone(job: JobRecord): void {
    const [batch, run] = [this.#batchOf(job), job.lastRun];
    if (!batch || !run?.file) return;
    const { fileId, version, path } = run.file;
    if (this.#isRepeat(batch, run.file, run.tag))
      batch.repeats.set(fileId, (batch.repeats.get(fileId) ?? 0) - 1);
    if (this.#simulation.disk.fileAt(path)) batch.stored.set(fileId, { version, tag: run.tag });
  }

  #isRepeat({ stored, wantsRedo }: BatchRecord, { fileId, version }: FileVersion, tag: string): boolean {
    const earlier = stored.get(fileId);
    return earlier?.version === version && (earlier.tag === tag || !wantsRedo);
  }

  #batchOf({ sourceId }: JobRecord): BatchRecord | undefined {
    return this.#simulation.model.batches.find(({ id }) => id === sourceId);
  }
}
