import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Starter } from '../../src/contract/index.ts';
import type { Conversion, MediaFile } from './media-folder.ts';

/** A file, with hashes of what an undisturbed conversion gives. A corrupt file has none. */
export interface Reference extends MediaFile {
  whole: { bytes: string; decoded: string } | null;
}

const DECODERS: Record<Conversion, (path: string) => [string, string[]]> = {
  resize: (path) => ['identify', ['-regard-warnings', '-format', '%m %wx%h %#\n', path]],
  'convert-videos': (path) => ['ffmpeg', ['-nostdin', '-v', 'error', '-i', path, '-f', 'framemd5', '-']],
};

const hash = (content: Buffer): string => createHash('sha256').update(content).digest('hex');

/** A hash of every frame, or null if the decoder complains. */
function decode({ conversion }: MediaFile, content: Buffer, scratch: string): string | null {
  const path = join(scratch, 'decoded');
  writeFileSync(path, content);
  const { status, stdout, stderr } = spawnSync(...DECODERS[conversion](path));
  return status === 0 && stderr.length === 0 && stdout.length > 0 ? hash(stdout) : null;
}

/** Runs each sound file through its starter's command, without Lull and under a plain name. */
export function makeReferences(
  folder: string,
  files: MediaFile[],
  starters: Starter[],
  scratch: string,
): Reference[] {
  return files.map((file) => {
    if (file.isCorrupt) return { ...file, whole: null };
    const [input, output] = [`./input${extname(file.rel)}`, `./output${extname(file.result)}`];
    copyFileSync(join(folder, file.rel), join(scratch, input));
    rmSync(join(scratch, output), { force: true });
    const command = String(starters.find(({ id }) => id === file.conversion)?.spec.job.command);
    execFileSync('sh', ['-c', command.replaceAll('{}', input).replaceAll('{out}', output)], {
      cwd: scratch,
      env: { PATH: process.env.PATH, LULL_PROGRESS: '/dev/null' },
    });
    const content = readFileSync(join(scratch, output));
    const decoded = decode(file, content, scratch);
    if (decoded === null) throw new Error(`An undisturbed conversion of ${file.rel} cannot be decoded.`);
    return { ...file, whole: { bytes: hash(content), decoded } };
  });
}

/** A PNG holds the time of its making, so other bytes can be the same picture. */
export function isWhole(reference: Reference, content: Buffer, scratch: string): boolean {
  const { whole } = reference;
  return (
    whole !== null && (hash(content) === whole.bytes || decode(reference, content, scratch) === whole.decoded)
  );
}
