import type { Starter } from '../../contract/index.ts';

interface Recipe extends Omit<Starter, 'missing' | 'spec'> {
  /** Alternatives: the first one that is installed is used. */
  programs: [string, ...string[]];
  packageName: string;
  spec: (program: string) => Starter['spec'];
}

const failWith = (message: string): string => `echo '${message}' >&2; exit 1`;

/** The console's "Longest side" finds the size by the spelling of `-resize`. */
const resizeWith = (program: string): string =>
  [
    'out={out}; format=$(echo "${out##*.}" | tr A-Z a-z); status=0',
    // Given a format that it cannot write, ImageMagick writes the original's and exits 0.
    // In a JPEG, what was transparent would be black.
    'case $format in jpg|jpeg) set -- -background white -alpha remove;; png|tif|tiff|webp) set --;;',
    `  *) ${failWith('This ending cannot be made. Choose jpg, jpeg, png, tif, tiff or webp.')};; esac`,
    // ImageMagick takes %, [ ] and @ in a name as instructions, and given "-" it makes a copy that a kill leaves
    // behind. It opens its output for reading too. Within $(), bash 5.2 takes 1<> for 0<>.
    `said=$(${program} /dev/fd/0 -auto-orient -resize '2048x2048>' "$@" "$format":/dev/fd/3 2>&1 < {} 3<> "$out") || status=$?`,
    // A JPEG that is cut short causes only a warning, and version 7 exits 0 even with -regard-warnings.
    `[ -z "$said" ] || printf '%s\\n' "$said" >&2; case $said in *warning/jpeg.c*|*'no images defined'*)`,
    `  ${failWith('This picture cannot be read. It may be damaged or cut short.')};; esac; exit $status`,
  ].join('\n');

const RECIPES: Recipe[] = [
  {
    id: 'back-up',
    title: 'Back up a folder',
    description:
      'Copies each file into Backups in your home folder, under its full path. Later passes copy only what has changed.',
    programs: ['cp'],
    packageName: 'coreutils',
    spec: () => ({
      hidden: true,
      excludes: ['~/Backups'],
      // The copies there may be those of an earlier batch.
      overwrite: true,
      job: {
        // An edit during a run does not make a file due again, so a copy that missed one must fail.
        command: 'cp -p {} {out} && cmp {} {out}',
        out: '~/Backups{dir}/{name}',
      },
    }),
  },
  {
    id: 'checksum',
    title: 'Checksum files',
    description: "Writes each file's SHA-256 checksum beside it, so that damage can be found later.",
    programs: ['sha256sum', 'shasum'],
    packageName: 'coreutils',
    spec: (program) => ({
      excludes: ['*.sha256'],
      job: {
        command: `cd {dir} && ${program === 'shasum' ? 'shasum -a 256' : program} ./{name} > {out}`,
        out: '{rel}.sha256',
      },
    }),
  },
  {
    id: 'resize',
    title: 'Resize images',
    description:
      'Saves a smaller copy of each picture, and leaves the originals as they are. For another format, set the ending to jpg, png, tif or webp.',
    programs: ['magick', 'convert'],
    packageName: 'ImageMagick',
    spec: (program) => ({
      globs: ['*.{jpg,jpeg,png,tif,tiff,webp}'],
      excludes: ['resized'],
      job: {
        command: resizeWith(program),
        out: 'resized/{rel}',
        errexit: true,
        pipefail: true,
      },
    }),
  },
  {
    id: 'convert-videos',
    title: 'Convert videos to MP4',
    description:
      'Saves a copy of each video, as H.264 with AAC sound, in a folder named "converted", under the same subfolders. The originals stay as they are.',
    programs: ['ffmpeg'],
    packageName: 'FFmpeg',
    spec: () => ({
      globs: ['*.{avi,m2ts,mkv,mov,mpeg,mpg,mts,webm,wmv}'],
      job: {
        command: [
          'ffprobe -v error -show_entries format=duration -of default=nw=1 {} > "$LULL_PROGRESS" ||',
          `{ ${failWith('This video cannot be read. It may be damaged or cut short.')}; };`,
          'ffmpeg -nostdin -v level+error -xerror -progress pipe:1 -i {} -sn',
          // H.264 in the form that every player knows needs even sides.
          "-vf 'pad=ceil(iw/2)*2:ceil(ih/2)*2' -pix_fmt yuv420p -c:v libx264 -c:a aac",
          '-movflags +faststart -y {out} >> "$LULL_PROGRESS"',
        ].join(' '),
        out: 'converted/{reldir}/{stem}.mp4',
        // Even with -xerror, ffmpeg exits 0 on a Matroska file that is cut short.
        expect: ['no-output:[error]'],
      },
    }),
  },
  {
    id: 'git-fetch',
    title: 'Fetch git repositories',
    description: 'Fetches every repository under the folder, and changes none of your working files.',
    programs: ['git'],
    packageName: 'Git',
    spec: () => ({
      globs: ['**/.git/HEAD'],
      hidden: true,
      again: true,
      excludes: ['node_modules', '**/.git/*/*'],
      // Without --git-dir, git would pass over a damaged repository and fetch the one around it.
      job: { command: 'git -C {dir}/.. --git-dir=.git fetch --all', needs: ['online'] },
    }),
  },
];

export const describeMissingProgram = (program: string, packageName: string): string =>
  `This needs the program "${program}", which is not installed. Install ${packageName} to get it.`;

export function listStarters(isInstalled: (program: string) => boolean): Starter[] {
  return RECIPES.map(({ programs, packageName, spec, ...words }) => {
    const found = programs.find(isInstalled);
    const missing = found ? null : describeMissingProgram(programs[0], packageName);
    return { ...words, spec: spec(found ?? programs[0]), missing };
  });
}
