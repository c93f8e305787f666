import {
  LullError,
  mapExpectations,
  type CommandPayload,
  type RequestPayload,
} from '../../../contract/index.ts';

/** Pairs of path prefixes: as on the engine's machine, and as on this one. */
export type PathMap = [from: string, to: string][];

export function parsePathMap(rules: string[]): PathMap {
  const trim = (path: string): string => path.replace(/[\\/]+$/, '');
  return rules
    .map((rule): PathMap[number] => {
      const [, from, to] = /^((?:\/|\w:\\|\\\\).*?)=((?:\/|\w:\\|\\\\).*)$/s.exec(rule) ?? [];
      if (from && to) return [trim(from), trim(to)];
      throw new LullError(
        'invalid',
        `"${rule}" does not map one full path to another.`,
        'Write it as --map /home/me/Videos=/mnt/videos.',
      );
    })
    .sort(([a], [b]) => b.length - a.length);
}

/** Replaces the longest prefix that matches whole folder names. Other text is returned unchanged. */
export function mapPath(map: PathMap, text: string): string {
  const rule = map.find(
    ([from]) => text.startsWith(from) && /^($|[\\/])/.test(text.slice(from.length)) && text !== '',
  );
  return rule ? rule[1] + text.slice(rule[0].length) || '/' : text;
}

/** A shell line is never rewritten. It gets the mapped paths through its folder, placeholders and variables. */
export function mapPayload<Payload extends CommandPayload | RequestPayload>(
  map: PathMap,
  payload: Payload,
): Payload {
  const here = (text: string): string => mapPath(map, text);
  const { env, envFile, expect, cwd, out } = payload;
  return {
    ...payload,
    env: env && Object.fromEntries(Object.entries(env).map(([name, value]) => [name, here(value)])),
    envFile: envFile && here(envFile),
    expect: expect && mapExpectations(expect, 'fresh', here),
    cwd: cwd && here(cwd),
    out: out && here(out),
    ...('command' in payload && {
      command: typeof payload.command === 'string' ? payload.command : payload.command.map(here),
      file: payload.file && { ...payload.file, path: here(payload.file.path) },
    }),
  };
}
