import type { JobResult } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { commandOf } from './commands.ts';
import type { FolderChunk, FoundFile } from './listing.ts';
import type { Maker } from './made-results.ts';
import type { RecordAsRead, ResultFindings } from './refusals.ts';
import type { ResultRules } from './result-rules.ts';

const RECORD = `
  SELECT rel, job_id AS jobId, state, result, command IS :command AS hadPresentCommand
  FROM batch_files LEFT JOIN batch_commands ON id = command_id WHERE batch_files.batch_id = :id AND rel = :rel`;

type FileRecord = RecordAsRead & { result: JobResult | null; hadPresentCommand: number };

/** The part of taking a file that only a batch with results has. It adds what it finds out to `findings`. */
export class ResultIntake {
  readonly #rules: ResultRules;
  readonly #read: (rel: string) => FileRecord | undefined;

  constructor({ catalog }: QueueContext, { id, spec }: Maker, rules: ResultRules) {
    const command = commandOf(spec);
    this.#rules = rules;
    this.#read = (rel) =>
      id === undefined ? undefined : catalog.sql<FileRecord>(RECORD).get({ id, rel, command });
  }

  /** Call before a chunk's files are judged. Returns those of its subfolders that are to be read. */
  async prepare({ files, folders }: FolderChunk): Promise<string[]> {
    await this.#rules.learn(files);
    const toRead: string[] = [];
    for (const folder of folders) if (!(await this.#rules.holdsResults(folder))) toRead.push(folder);
    return toRead;
  }

  async isInput(file: FoundFile, findings: ResultFindings): Promise<boolean> {
    const record = this.#read(file.rel);
    if (!(await this.#rules.isResult(file))) return true;
    if (record) findings.refused.push({ rel: file.rel, refusal: null, record });
    return false;
  }

  /** `recordAt` is the file's path before a move that keeps its record. A file whose result has gone is marked so. */
  async decide(
    file: FoundFile,
    { isDue, recordAt }: { isDue: boolean; recordAt: string },
    findings: ResultFindings,
  ): Promise<'due' | 'not-due' | 'refused'> {
    const record = this.#read(recordAt);
    if (!isDue && (!record || record.state === 'running')) return 'not-due';
    if (!isDue && record?.state === 'succeeded') {
      const isPresent = record.hadPresentCommand === 1;
      if (record.result !== 'skipped' && (await this.#rules.hasGone(file.rel, isPresent)))
        file.lostResultOf = record.jobId;
      else if (isPresent) return 'not-due';
    }
    // A file that waits, or that a redo would take, is judged too: a preview has to show what a change would refuse.
    const verdict = await this.#rules.judge(file.rel);
    if ('refusal' in verdict) {
      findings.refused.push({ ...verdict, rel: file.rel, record });
      return 'refused';
    }
    if (verdict.own) findings.own.push(verdict.own);
    return isDue || file.lostResultOf !== undefined ? 'due' : 'not-due';
  }
}
