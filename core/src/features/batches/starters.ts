import type { Starter } from '../../contract/index.ts';

interface Recipe extends Omit<Starter, 'missing' | 'spec'> {
  /** Any one of them will do. */
  programs: [string, ...string[]];
  from: string;
  spec: (program: string) => Starter['spec'];
}

/** The shell makes a redirect's file first, so a failure would leave an empty one that passes for a result. */
const orRemove = (file: string): string => `|| { rm -f ${file}; exit 1; }`;

const RECIPES: Recipe[] = [
  {
    id: 'back-up',
    title: 'Back up a folder',
    description:
      'Copies each file into Backups in your home folder, under its full path. Later passes copy only what has changed.',
    programs: ['cp'],
    from: 'coreutils',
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
    from: 'coreutils',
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
    from: 'ImageMagick',
    spec: (program) => ({
      globs: ['*.{jpg,jpeg,png,tif,tiff,webp}'],
      excludes: ['resized'],
      // Through its standard streams, since ImageMagick reads % and [ ] in a file's name as instructions.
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
    from: 'Git',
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
  return RECIPES.map(({ programs, from, spec, ...words }) => {
    const found = programs.find(isInstalled);
    const missing = found
      ? null
      : `This needs the program "${programs[0]}", which is not installed. Install ${from} to get it.`;
    return { ...words, spec: spec(found ?? programs[0]), missing };
  });
}
