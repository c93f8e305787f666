import type { Starter } from '../../contract/index.ts';

interface Recipe extends Omit<Starter, 'missing' | 'spec'> {
  /** Alternatives: the first one that is installed is used. */
  programs: [string, ...string[]];
  packageName: string;
  spec: (program: string) => Starter['spec'];
}

/** The shell creates a redirect's file first, so a failure would leave an empty file that looks like a result. */
const orRemove = (file: string): string => `|| { rm -f ${file}; exit 1; }`;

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
      job: { command: 'mkdir -p "$HOME/Backups{dir}" && cp -pf {} "$HOME/Backups{}"' },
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
        command: `cd {dir} && ${program === 'shasum' ? 'shasum -a 256' : program} -- {name} > {}.sha256 ${orRemove('{}.sha256')}`,
      },
    }),
  },
  {
    id: 'resize',
    title: 'Resize images',
    description:
      'Saves a copy of each picture, at most 2,048 pixels a side, in a folder named "resized". The originals stay as they are.',
    programs: ['magick', 'convert'],
    packageName: 'ImageMagick',
    spec: (program) => ({
      globs: ['*.{jpg,jpeg,png,tif,tiff,webp}'],
      excludes: ['resized'],
      // Uses standard input and output, because ImageMagick treats % and [ ] in a file name as instructions.
      job: {
        command: `cd {dir} && mkdir -p resized && ${program} - -auto-orient -resize '2048x2048>' - < {name} > resized/{name} ${orRemove('{dir}/resized/{name}')}`,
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
      job: { command: 'git -C {dir}/.. fetch --all', needs: ['online'] },
    }),
  },
];

export function listStarters(isInstalled: (program: string) => boolean): Starter[] {
  return RECIPES.map(({ programs, packageName, spec, ...words }) => {
    const found = programs.find(isInstalled);
    const missing = found
      ? null
      : `This needs the program "${programs[0]}", which is not installed. Install ${packageName} to get it.`;
    return { ...words, spec: spec(found ?? programs[0]), missing };
  });
}
