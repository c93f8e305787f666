// The virtual machine runs this folder's files too, so they import only Node's modules, and types.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The starters that are tested, and the result that each gives for a file. */
export const CONVERSIONS = {
  resize: (rel: string) => `resized/${rel}`,
  'convert-videos': (rel: string) => `converted/${rel.replace(/\.\w+$/, '.mp4')}`,
};
export type Conversion = keyof typeof CONVERSIONS;

export interface MediaFile {
  conversion: Conversion;
  /** This and `result` are paths from the top of the folder. */
  rel: string;
  result: string;
  isCorrupt: boolean;
}

export const AWKWARD_STEMS = [
  `it's "two" words`,
  '$(touch hit) `touch hit`',
  'long'.repeat(61) + 'er',
  'new\nline',
  '100%d',
  '-dash',
  'frame[0]',
  'pipe:1',
  '@list',
  'Ünï 日本語',
  'a*?\\',
];
const FOLDERS = ['', '2026/May trip/', '-a/%03d [1]:@/'];

const PICTURE_FORMATS = ['jpg', 'png', 'tif', 'webp'];
const VIDEO_FORMATS = {
  mkv: ['-c:v', 'mpeg4', '-c:a', 'mp2', '-f', 'matroska'],
  mov: ['-c:v', 'mpeg4', '-c:a', 'aac', '-movflags', '+faststart', '-f', 'mov'],
  avi: ['-c:v', 'mpeg4', '-c:a', 'mp2', '-f', 'avi'],
};
export type VideoFormat = keyof typeof VIDEO_FORMATS;

/** A TIFF has two pages. Each seed gives another picture. */
export function drawPicture(format: string, seed: number, height = 16): Buffer {
  const page = ['(', '-size', '40x4', 'xc:', '+noise', 'Random', '-scale', `2200x${height}!`, ')'];
  const pages = format === 'tif' ? [...page, ...page] : page;
  return execFileSync('convert', ['-seed', `${seed}`, ...pages, '-depth', '8', `${format}:-`], {
    maxBuffer: 1e8,
  });
}

/** Its sides are odd, and each seed gives another tone. `scratch` is a file that it may overwrite. */
export function filmVideo(format: VideoFormat, seed: number, seconds: number, scratch: string): Buffer {
  const sources = [`testsrc=s=319x239:r=25:d=${seconds}`, `sine=f=${200 + 10 * seed}:d=${seconds}`];
  const inputs = sources.flatMap((source) => ['-f', 'lavfi', '-i', source]);
  execFileSync('ffmpeg', ['-nostdin', '-v', 'error', ...inputs, ...VIDEO_FORMATS[format], '-y', scratch]);
  return readFileSync(scratch);
}

export const cutShort = (whole: Buffer): Buffer => whole.subarray(0, Math.floor(whole.length * 0.6));

export interface MediaSizes {
  pictures: number;
  videos: number;
  videoSeconds: number;
}

/** Fills `folder` with sound files under awkward names, a cut-off copy of each format, and two that are no media. */
export function makeMedia(folder: string, scratch: string, sizes: MediaSizes): MediaFile[] {
  const files: MediaFile[] = [];
  const add = (conversion: Conversion, name: string, content: Buffer, isCorrupt: boolean): void => {
    const rel = `${FOLDERS[files.length % FOLDERS.length]}${name}`;
    mkdirSync(dirname(join(folder, rel)), { recursive: true });
    writeFileSync(join(folder, rel), content);
    files.push({ conversion, rel, result: CONVERSIONS[conversion](rel), isCorrupt });
  };
  const addAll = <Format extends string>(
    conversion: Conversion,
    count: number,
    formats: Format[],
    make: (format: Format, seed: number) => Buffer,
  ): void => {
    for (const [index, stem] of AWKWARD_STEMS.slice(0, count).entries()) {
      const format = formats[index % formats.length] as Format;
      const whole = make(format, index + 1);
      add(conversion, `${stem}.${format}`, whole, false);
      if (index < formats.length) add(conversion, `cut ${index}.${format}`, cutShort(whole), true);
    }
    add(conversion, `text.${formats[0]}`, Buffer.from('This is no picture and no video.\n'), true);
  };
  addAll('resize', sizes.pictures, PICTURE_FORMATS, (format, seed) => drawPicture(format, seed, 200));
  addAll('convert-videos', sizes.videos, Object.keys(VIDEO_FORMATS) as VideoFormat[], (format, seed) =>
    filmVideo(format, seed, sizes.videoSeconds, join(scratch, 'video')),
  );
  return files;
}
