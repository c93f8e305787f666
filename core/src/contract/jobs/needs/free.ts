import { tryOr } from '../../base/errors.ts';
import { describeSize, exactBytes, parseBytes } from '../../format/size.ts';
import type { NeedKind } from './kind.ts';

/** A size has no colon, and a path may have several. */
function split(argument: string): [size: string, path: string] {
  const at = argument.indexOf(':');
  return [argument.slice(0, at), argument.slice(at + 1)];
}

export const free: NeedKind<{ type: 'free'; bytes: number; path: string }> = {
  syntaxes: [
    {
      usage: 'free:SIZE:PATH',
      label: 'Free space',
      argument: {
        pattern: /\d[^:]*:.*\S.*/,
        label: 'Size and folder',
        control: 'size-and-folder',
        placeholder: '10G:/mnt/backup',
        error: 'Give a size such as 10G, and the folder that must have it free.',
        isValid: (argument) => tryOr(() => parseBytes(split(argument)[0]) > 0, false),
      },
      parse(argument, { resolvePath }) {
        const [size, path] = split(argument);
        return { type: 'free', bytes: parseBytes(size), path: resolvePath(path) };
      },
    },
  ],
  toText: ({ bytes, path }) => `free:${exactBytes(bytes)}:${path}`,
  describe: ({ bytes, path }) => `${describeSize(bytes)} to be free at ${path}`,
  describeLapse: ({ bytes, path }) => `Less than ${describeSize(bytes)} was free at ${path}`,
  isCostly: () => false,
  onLapse: 'pause',
  probe: ({ bytes, path }, probes) => probes.hasFreeBytes(path, bytes),
};
