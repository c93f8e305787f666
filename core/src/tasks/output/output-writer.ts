import { closeSync, writeSync } from 'node:fs';
import { codeOf, messageOf, type HookName } from '../../contract/index.ts';
import type { Ending } from '../../queue/outcome.ts';
import type { FrameFilter } from './frame-filter.ts';
import { LastError } from './last-error.ts';
import { Masker, maskText } from './masker.ts';
import { HEAD_BYTES, measureOutput, openPiece, pieceAt } from './output-pieces.ts';
import { RecentOutput } from './recent-output.ts';
import type { RunFiles, RunKey } from './run-files.ts';
import { tailWithLine } from './tail.ts';

/** Stores a run's output: its first 5 MB, and its last 4 to 5 MB in pieces of which the oldest is dropped. */
export class OutputWriter {
  readonly #files: RunFiles;
  readonly #runId: RunKey;
  readonly #secrets: string[];
  readonly #masker: Masker;
  readonly #frames: FrameFilter | undefined;
  readonly #recent = new RecentOutput();
  readonly #lastError = new LastError();
  #file: { fd: number; endsAt: number } | null = null;
  #offset = 0;
  #failure: string | null = null;
  #heading: string | null = null;

  /** `frames` thins the output once the first 5 MB are full, so that a progress bar pushes no real line out. */
  constructor(files: RunFiles, runId: RunKey, secrets: string[], frames?: FrameFilter) {
    this.#files = files;
    this.#runId = runId;
    this.#secrets = secrets;
    this.#masker = new Masker(secrets);
    this.#frames = frames;
  }

  /** Makes it write after what the run's output already has. A heading names the part, if anything is written. */
  append(part: HookName | 'run'): this {
    this.#offset = measureOutput(this.#files, this.#runId).end;
    if (part !== 'run' || this.#offset > 0)
      this.#heading = `${this.#offset > 0 ? '\n' : ''}[lull: ${part}]\n`;
    return this;
  }

  /** Never throws: a full disk must not end a backup that writes elsewhere. */
  write(chunk: Buffer): void {
    const bytes = this.#masker.push(chunk);
    this.#recent.push(bytes);
    this.#lastError.push(bytes);
    this.#store(this.#frames?.push(bytes, this.#offset >= HEAD_BYTES) ?? bytes);
  }

  /** `warning` is set if some output could not be stored. */
  close(): { outputBytes: number; warning: string | null } {
    if (this.#frames) this.#store(this.#frames.flush());
    const held = this.#masker.flush();
    this.#recent.push(held);
    this.#lastError.push(held);
    this.#store(held);
    this.#closeFile();
    return {
      outputBytes: this.#offset,
      warning: this.#failure && `Some output could not be stored: ${this.#failure}`,
    };
  }

  /** Closes the output, and adds its size, its tail and any warning to the run's ending. Secrets in the reason are masked. */
  finish<RunEnding extends Partial<Pick<Ending, 'type' | 'exitCode' | 'reason'>>>(
    ending: RunEnding,
  ): RunEnding & { outputBytes: number; tail: string } {
    const { outputBytes, warning } = this.close();
    const reason = maskText([ending.reason, warning].filter(Boolean).join('. '), this.#secrets);
    return { ...ending, outputBytes, tail: this.#tail(ending), ...(reason && { reason }) };
  }

  /** An earlier error explains only a failure by exit code. Of a run that was ended, the last lines say where it had got to. */
  #tail({ type, exitCode }: Partial<Pick<Ending, 'type' | 'exitCode'>>): string {
    const tail = this.#recent.tail(this.#secrets);
    return type !== 'done' && exitCode ? tailWithLine(tail, this.#lastError.line(this.#secrets)) : tail;
  }

  #store(bytes: Buffer): void {
    if (this.#heading !== null && bytes.length > 0) {
      const heading = Buffer.from(this.#heading);
      this.#heading = null;
      this.#store(heading);
    }
    try {
      for (let from = 0; from < bytes.length;) {
        if (this.#file?.endsAt === this.#offset) this.#closeFile();
        const { fd, endsAt } = (this.#file ??= this.#openFile());
        const length = Math.min(bytes.length - from, endsAt - this.#offset);
        const written = writeSync(fd, bytes, from, length, this.#offset - pieceAt(this.#offset).start);
        from += written;
        this.#offset += written;
      }
    } catch (error) {
      this.#failure ??= codeOf(error) === 'ENOSPC' ? 'the disk is full' : messageOf(error);
    }
  }

  #openFile(): { fd: number; endsAt: number } {
    return { fd: openPiece(this.#files, this.#runId, this.#offset), endsAt: pieceAt(this.#offset).end };
  }

  #closeFile(): void {
    const fd = this.#file?.fd;
    this.#file = null;
    try {
      if (fd !== undefined) closeSync(fd);
    } catch (error) {
      this.#failure ??= messageOf(error);
    }
  }
}
