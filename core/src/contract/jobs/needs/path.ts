import type { NeedKind } from './kind.ts';

/** `mounted`: a drive was mounted at the path when the job was added. Parsing never sets it. */
export const path: NeedKind<{ type: 'path'; path: string; mounted?: true }> = {
  syntaxes: [
    {
      usage: 'path:PATH',
      label: 'A path or drive',
      argument: {
        pattern: /.*\S.*/,
        label: 'Path',
        control: 'folder',
        error: 'Give the file or folder to wait for.',
      },
      parse: (given, { resolvePath }) => ({ type: 'path', path: resolvePath(given) }),
    },
  ],
  toText: (need) => `path:${need.path}`,
  describe: (need) => `${need.path} to be there`,
  describeLapse: (need) => `${need.path} went away`,
  isCostly: () => false,
  onLapse: 'interrupt',
  probe: (need, probes) => probes.isPathPresent(need.path, need.mounted === true),
};
